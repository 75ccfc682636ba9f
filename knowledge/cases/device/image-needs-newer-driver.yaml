title: The container runtime refuses an image whose CUDA is too new
family: device
affected: any
signatures:
  - 'unsatisfied condition: cuda ?>= ?(?P<cuda>\d+\.\d+)'
cause: The image requires CUDA {{ cuda }}, and the host's driver supports less.
fixes:
  - summary: Upgrade the host's NVIDIA driver until nvidia-smi shows CUDA {{ cuda }} or later.
    kind: hardware
    safety: manual
  - summary: Use an older image tag, or build the image for the driver's CUDA version. Within one major
      version, NVIDIA_DISABLE_REQUIRE=1 lifts the check, and the image often runs.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/5635
  - https://github.com/ggml-org/llama.cpp/issues/9665
example: |
  nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.9, please update your driver to a newer version
