title: The Ascend NPU or its toolkit does not initialize
family: device
affected: any
signatures:
  - 'libascend_hal\.so:? cannot open shared object'
  - 'NPU function error: .{0,120}?(?:aclInit|AclSetCompileopt|aclrtSetDevice|SetDevice)'
  - '(?:Unsupported|Can not support|does not support) soc[_ ]?version'
  - 'Current device type: \S+ does not match the installed version.s device type'
  - 'dcmi (?:module|model) initiali[sz]\w+ failed'
confidence: possible
cause: 'torch_npu cannot start the NPU: its devices and driver are not mounted, the CANN environment is not
  loaded, or the build is for another chip.'
fixes:
  - summary: Mount /dev/davinci* and the host's driver folder into the container, check npu-smi info,
      and load CANN.
    kind: env
    safety: manual
    command: source /usr/local/Ascend/ascend-toolkit/set_env.sh
  - summary: Use the vllm-ascend image for this chip (or build with its SOC_VERSION), with matching
      CANN, driver and torch_npu versions.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm-ascend/issues/4744
  - https://github.com/vllm-project/vllm-ascend/issues/5599
example: |
  ImportError: libascend_hal.so: cannot open shared object file: No such file or directory
