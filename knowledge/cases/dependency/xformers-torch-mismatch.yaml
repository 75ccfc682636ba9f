title: xFormers was built for another torch
family: dependency
affected: any
signatures:
  - 'xFormers wasn.t buil[dt] with CUDA support'
  - 'xFormers can.t load C\+\+/CUDA extensions.{0,2000}?Error'
  - 'xformers[\w/.-]{0,60}: undefined symbol'
  - 'Requires Flash-Attention version >='
  - 'Error: No module named \W{0,2}xformers'
cause: xFormers is missing, or was built for another torch, CUDA or flash-attn version.
fixes:
  - summary: Reinstall xformers in the version and CUDA build that match torch, as the engine pins them;
      uninstall a flash-attn that it rejects.
    kind: package
    safety: risky
    command: uv pip install --reinstall {{ engine_package }} --torch-backend=auto
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/zeroQiaoba/AffectGPT/issues/21
example: |
  NotImplementedError: No operator found for `memory_efficient_attention_forward`: xFormers wasn't build with CUDA support
