title: An older system nvJitLink shadows torch's
family: dependency
affected: any
signatures:
  - 'undefined symbol:? _{0,2}nvJitLink\w+'
  - 'libnvJitLink\.so\.\d+\W{0,3} (?:not found|not defined)'
cause: LD_LIBRARY_PATH makes torch load the system's older libnvJitLink in place of the one from its own
  wheel.
fixes:
  - summary: Unset LD_LIBRARY_PATH, or put site-packages/nvidia/nvjitlink/lib first in it.
    kind: env
    safety: safe
    command: unset LD_LIBRARY_PATH
    env:
      LD_LIBRARY_PATH:
  - summary: Reinstall torch and nvidia-nvjitlink-cu12 for the same CUDA version as the system toolkit.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/10300
example: |
  ImportError: /srv/env/nvidia/cusparse/lib/libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12
