title: sgl-kernel is not the version that SGLang expects
family: dependency
engines:
  - sglang
affected: any
signatures:
  - 'cannot import name \W{0,2}(?P<name>\w+)\W{0,2} from \W{0,2}sgl_kernel'
  - 'sgl_kernel[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}(?P<name>\w+)'
  - 'No module named \W{0,2}(?P<name>sgl_kernel[\w.]*)'
cause: 'SGLang calls {{ name }}, which this install of sgl-kernel does not provide: the versions differ, or the
  build is for other hardware.'
fixes:
  - summary: Upgrade SGLang with its extras, which installs the matching sgl-kernel version.
    kind: package
    safety: risky
    command: pip install -U "sglang[all]"
  - summary: Or reinstall the sgl-kernel that this SGLang pins; on ROCm or CPU, build sgl-kernel from source
      at the same commit.
    kind: package
    safety: risky
sources:
  - https://github.com/sgl-project/sglang/issues/8654
  - https://github.com/sgl-project/sglang/issues/5867
  - https://github.com/sgl-project/sglang/issues/3687
example: |
  ImportError: cannot import name 'gelu_quick' from 'sgl_kernel' (/srv/env/sgl_kernel/__init__.py)
