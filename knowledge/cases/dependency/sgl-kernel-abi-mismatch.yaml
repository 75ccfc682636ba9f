title: sgl-kernel was built for another torch or CUDA
family: dependency
engines:
  - sglang
affected: any
signatures:
  - '(?:sgl_kernel|common_ops)[\w/.-]{0,80}: undefined symbol'
  - 'Could not load any common_ops library'
unless:
  - 'cannot open shared object|undefined symbol:? cu[A-Z]'
cause: 'The sgl-kernel binary does not load: each release is built for exactly one torch version and CUDA variant.'
fixes:
  - summary: Reinstall sgl-kernel (sglang-kernel in newer releases) and torch in the matching versions that
      this SGLang pins, best in a fresh environment.
    kind: package
    safety: risky
    command: pip install --force-reinstall --no-cache-dir "sglang[all]"
  - summary: Upgrade SGLang and sgl-kernel together, taking the wheel for your CUDA version (cu130 on CUDA
      13), or use the lmsysorg/sglang Docker image.
    kind: package
    safety: risky
sources:
  - https://github.com/sgl-project/sglang/pull/13948
  - https://github.com/sgl-project/sglang/issues/7033
  - https://github.com/sgl-project/sglang/issues/18203
example: |
  ImportError: /srv/env/sgl_kernel/sm90/common_ops.abi3.so: undefined symbol: _ZN3c108ListType3getE
