"""Flags that SGLang lost or never had. One applies only if the installed version lacks the flag."""

from load_doctor.tools.engines.successors import Successor, borrowed, dropped, renamed

EQUIVALENTS = {
    "eager": "--disable-cuda-graph",
    "no_prefix_cache": "--disable-radix-cache",
    "page": "--page-size {}",
    "seed": "--random-seed {}",
    "tools": "",
}
SUCCESSORS: dict[str, Successor] = {
    "--enable-flashinfer-mla": renamed("--attention-backend", "flashinfer"),
    "--enable-flashmla": renamed("--attention-backend", "flashmla"),
    "--disable-flashinfer": renamed("--attention-backend", "triton"),
    "--disable-flashinfer-sampling": renamed("--sampling-backend", "pytorch"),
    "--enable-deepep-moe": renamed("--moe-a2a-backend", "deepep"),
    "--enable-flashinfer-cutlass-moe": renamed("--moe-runner-backend", "flashinfer_cutlass"),
    "--enable-flashinfer-trtllm-moe": renamed("--moe-runner-backend", "flashinfer_trtllm"),
    "--enable-triton-kernel-moe": renamed("--moe-runner-backend", "triton_kernel"),
    "--cuda-graph-max-bs": renamed("--cuda-graph-max-bs-decode", "{}"),
    "--cuda-graph-bs": renamed("--cuda-graph-bs-decode", "{}"),
    **dict.fromkeys(
        ("--enable-ep-moe", "--enable-expert-parallel"),
        Successor("SGLang takes a size for it, --ep-size", changes_behaviour=True),
    ),
    **dropped(
        "it is now the default or gone",
        *("--enable-flashinfer", "--enable-mla", "--enable-overlap-schedule"),
        *("--disable-jump-forward", "--disable-regex-jump-forward", "--disable-disk-cache"),
    ),
    "--no-enable-chunked-prefill": borrowed("vLLM", "--chunked-prefill-size -1"),
    "--lora-modules": borrowed("vLLM", "--lora-paths {}"),
    "--kv-cache-memory-bytes": Successor(
        "it is vLLM's flag, and SGLang sizes its cache with --max-total-tokens",
        changes_behaviour=True,
    ),
}
