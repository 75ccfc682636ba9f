title: The quantization method does not run in this dtype
family: quantization
affected: any
signatures:
  - 'torch\.(?P<given>\w+) is not supported for quantization method (?P<method>[\w-]+)\. Supported dtypes: \W{0,2}torch\.(?P<dtype>\w+)'
cause: The {{ method }} kernels do not run in {{ given }}, which the config or --dtype selects.
fixes:
  - summary: Run in {{ dtype }}.
    kind: args
    safety: tradeoff
    command: --dtype {{ dtype }}
    args:
      --dtype: '{{ dtype }}'
    gives_up: dtype
  - summary: >-
      Remove --quantization: the engine then picks the Marlin kernel where the GPU allows, which also runs
      bfloat16.
    kind: args
    safety: safe
    args:
      --quantization: false
    when: method in ("awq", "gptq")
  - summary: >-
      Serve another checkpoint of the model: the unquantized BF16 one, or a quantization that this GPU and
      engine run, such as GPTQ or AWQ.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/vllm.py
example: |
  ValueError: torch.bfloat16 is not supported for quantization method gptq. Supported dtypes: [torch.float16]
