"""Flags that llama.cpp lost or never had. One applies only if the installed build lacks it."""

from load_doctor.tools.engines.successors import Successor, borrowed, dropped, renamed

_BY_ITSELF = Successor("llama.cpp splits a model over the visible GPUs by itself")
_IN_THE_FILE = Successor("a GGUF file holds its own types, tokenizer and config")

SUCCESSORS: dict[str, Successor] = {
    "--n-ctx": renamed("--ctx-size", "{}"),
    "--n-batch": renamed("--batch-size", "{}"),
    "--n-threads": renamed("--threads", "{}"),
    "--n-parallel": renamed("--parallel", "{}"),
    "--model-alias": renamed("--alias", "{}"),
    "--chat-format": renamed("--chat-template", "{}"),
    "--slots-endpoint-disable": renamed("--no-slots"),
    "--memory-f32": renamed("--cache-type-k", "f32", "--cache-type-v", "f32"),
    **dropped(
        "it set up a part of llama.cpp that is gone",
        *("--gqa", "-gqa", "--rms-norm-eps", "-eps", "--low-vram", "--mul-mat-q", "-mmq"),
        *("--no-mul-mat-q", "-nommq", "--log-format", "--tfs", "--no-penalize-nl"),
        *("--penalize-nl", "--dump-kv-cache", "-dkvc"),
    ),
    **dropped(
        "only llama-cli takes it",
        *("--color", "-i", "--interactive", "--interactive-first", "-cnv", "--conversation"),
        *("-no-cnv", "--no-conversation", "--no-display-prompt", "--multiline-input"),
    ),
    **borrowed(
        "vLLM",
        max_model_len="--ctx-size {}",
        served_model_name="--alias {}",
        max_num_seqs="--parallel {}",
        max_num_batched_tokens="--batch-size {}",
        enable_auto_tool_choice="--jinja",
        enable_prefix_caching="",
        enable_chunked_prefill="",
        enforce_eager="",
        gpu_memory_utilization="",
        kv_cache_memory_bytes="",
        tool_call_parser="",
        trust_remote_code="",
        swap_space="",
    ),
    **borrowed(
        "SGLang",
        model_path="--model {}",
        context_length="--ctx-size {}",
        max_running_requests="--parallel {}",
        chunked_prefill_size="--batch-size {}",
        random_seed="--seed {}",
        is_embedding="--embedding",
        enable_metrics="--metrics",
        skip_server_warmup="--no-warmup",
        mem_fraction_static="",
        disable_cuda_graph="",
    ),
    **dict.fromkeys(("--tensor-parallel-size", "--tp-size", "--tp", "-tp"), _BY_ITSELF),
    **dict.fromkeys(("--pipeline-parallel-size", "--pp-size", "-pp"), _BY_ITSELF),
    **dict.fromkeys(("--dtype", "--quantization", "--tokenizer", "--load-format"), _IN_THE_FILE),
}
