"""Reads the config as vLLM does. The result is the config."""

from vllm.transformers_utils.repo_utils import get_hf_file_to_dict


def load(options):
    config = get_hf_file_to_dict("config.json", options.model)
    return lambda request: repr(config)
