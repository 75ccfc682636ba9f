title: oneAPI finds no Intel GPU
family: device
affected: any
signatures:
  - 'No device of requested type(?: \S{1,60})? available'
  - 'main_gpu_id ?< ?g_all_sycl_device_count'
  - 'No XPU devices are available|XPU device count is zero'
  - '(?:PI|UR_RESULT)_ERROR_DEVICE_NOT_(?:FOUND|AVAILABLE)'
cause: 'The SYCL runtime lists no GPU: the oneAPI environment is not loaded, the Level Zero driver is missing,
  or /dev/dri is out of reach.'
fixes:
  - summary: Load the oneAPI environment, check sycl-ls, and correct ONEAPI_DEVICE_SELECTOR.
    kind: env
    safety: manual
    command: source /opt/intel/oneapi/setvars.sh
  - summary: Install or update the Intel GPU driver with Level Zero, join the render group, and give a
      container --device /dev/dri.
    kind: hardware
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/pull/27291
  - https://github.com/intel/ipex-llm/pull/11774
example: |
  terminate called after throwing an instance of 'sycl::_V1::exception'
    what():  No device of requested type available.
