"""Reads the config with Transformers. The result is the config."""

from transformers import PreTrainedConfig


def load(options):
    config, _ = PreTrainedConfig.get_config_dict(options.model)
    return lambda request: repr(sorted(config.items()))
