title: FlashInfer is not the version that the engine expects
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}flashinfer'
  - 'module \W?flashinfer[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}\w+'
  - 'No module named \W{0,2}flashinfer\.\w+'
  - 'flashinfer[\w/.-]{0,120}\.so: undefined symbol'
  - 'flashinfer[\w/]{0,60}\.py.{0,300}?(?:Mismatched (?:number of arguments|type on argument)|expected at most \d+
    argument)'
cause: The installed FlashInfer, or its cached kernels, belongs to another engine or torch version.
fixes:
  - summary: Reinstall flashinfer-python in the version that matches the engine's pin and torch (usually an
      upgrade), and clear its cache.
    kind: package
    safety: risky
    command: pip uninstall -y flashinfer flashinfer-python && pip install {{ engine_package }}
      && rm -rf ~/.cache/flashinfer
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/22297
example: |
  ImportError: cannot import name 'fp4_quantize' from 'flashinfer' (/srv/env/flashinfer/__init__.py)
