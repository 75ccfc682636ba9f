"""TensorRT-LLM. Its logs are explained, but it is not checked or launched."""

from load_doctor.tools.engines.profile import Logs, Profile

ENGINE = Profile(
    name="tensorrt-llm",
    title="TensorRT-LLM",
    package="tensorrt-llm",
    variable_prefix="TLLM_",
    options={
        "tp": "--tp_size",
        "pp": "--pp_size",
        "context": "--max_seq_len",
        "memory_fraction": "--kv_cache_free_gpu_memory_fraction",
        "max_seqs": "--max_batch_size",
    },
    logs=Logs(
        names=r"tensorrt[-_ ]llm|trt-?llm",
        marks=r"tensorrt_llm[/\\.:]|\[TensorRT-LLM\]|\[TRT-LLM\]|trtllm-"
        r"(?:serve|build|bench)",
        precedence=3,
        cause_lines="Send the first lines marked [E] or [ERROR] and the traceback with them, from"
        " every rank.",
        capture="To get them: `TLLM_LOG_LEVEL=DEBUG trtllm-serve ... 2>&1 | tee engine.log`.",
    ),
)
