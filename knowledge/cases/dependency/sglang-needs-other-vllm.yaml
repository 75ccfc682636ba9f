title: SGLang imports code from a vLLM that is absent or of another version
family: dependency
engines:
  - sglang
affected: any
signatures:
  - 'No module named \W{0,2}vllm\b'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}vllm'
  - 'vllm is not installed.{0,120}?install vllm'
  - 'quantization requires some operators from vllm'
context:
  - 'sglang'
captures:
  - 'install \W?vllm==(?P<want>\d[\w.]*\w)'
cause: This SGLang release borrows layers or quantization kernels from one specific vLLM version.
fixes:
  - summary: Install the vLLM version that this SGLang names or pins.
    kind: package
    safety: risky
    command: pip install vllm{% if want %}=={{ want }}{% endif %}
  - summary: Upgrade SGLang, whose newer releases need no vLLM.
    kind: package
    safety: risky
    command: pip install -U "sglang[all]"
sources:
  - https://github.com/sgl-project/sglang/issues/5867
  - https://github.com/sgl-project/sglang/issues/3687
example: |
  File "/srv/env/sglang/srt/layers/linear.py", line 9, in <module>
  ModuleNotFoundError: No module named 'vllm'
