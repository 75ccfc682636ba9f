"""Flags that llama.cpp lost or never had. One applies only if the installed build lacks it."""

from load_doctor.tools.engines.successors import Successor, borrowed, dropped, renamed

_AUTOMATIC = Successor("llama.cpp splits a model over the visible GPUs by itself")
_IN_THE_FILE = Successor("a GGUF file holds its own types, tokenizer and config")

EQUIVALENTS = {
    "memory_fraction": "",
    "eager": "",
    "seed": "--seed {}",
    "tools": "--jinja",
    "embedding": "--embedding",
    "metrics": "--metrics",
    "no_warmup": "--no-warmup",
}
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
    **dropped("it is vLLM's flag", "--kv-cache-memory-bytes", "--tool-call-parser"),
    "--trust-remote-code": borrowed("vLLM"),
    **dict.fromkeys(("--tensor-parallel-size", "--tp-size", "--tp", "-tp"), _AUTOMATIC),
    **dict.fromkeys(("--pipeline-parallel-size", "--pp-size", "-pp"), _AUTOMATIC),
    **dict.fromkeys(("--dtype", "--quantization", "--tokenizer", "--load-format"), _IN_THE_FILE),
}
