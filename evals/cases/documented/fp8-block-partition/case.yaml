title: A rank whose share of a matrix is not whole FP8 blocks
source: https://github.com/sgl-project/sglang/issues/5405
family: parallelism
engine: sglang
# SGLang's Llama renames block scales as it loads them, and then skips them.
model: tiny-qwen3-6-heads
setup:
  - run: quantize.py
  # With no GPU, SGLang's FP8 kernel runs in Triton's interpreter.
  - env: {TRITON_INTERPRET: "1", SGLANG_CPU_OMP_THREADS_BIND: "0|1"}
  - plant:
      path: sglang/kernels/ops/gemm/fp8_kernel.py
      old: "\nlogger = logging.getLogger(__name__)\n"
      new: "\nlogger = logging.getLogger(__name__)\nget_device_name = lambda: 'cpu'\n"
command: "{serve} --tp 2"
