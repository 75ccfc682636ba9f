title: A QuIP checkpoint has a dummy weight beside each quantized layer
family: checkpoint-mismatch
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?P<tensor>[\w.]{1,120}\.(?:weight|Qidxs))\b'
context:
  - '(?<![a-z])quip(?![a-z])|\bQidxs\b'
cause: The QuIP checkpoint stores a dummy zero-dimensional .weight beside each Qidxs tensor, and the loader has no parameter for {{ tensor }}.
fixes:
  - summary: In a copy of the checkpoint, strip exactly the zero-dimensional (scalar) .weight tensors that have a Qidxs beside them, or make the fork's loader skip only those.
    kind: checkpoint
    safety: manual
    operator: {name: align_tensors}
  - summary: 'Mainline vLLM, SGLang and llama.cpp have no QuIP support: there, use another quantization of the model, such as AWQ, GPTQ or GGUF.'
    kind: other-model
    safety: manual
sources:
  - https://github.com/chu-tianxiang/QuIP-for-all
example: |
  Loading /srv/llm/acme-13b-QuIP-2bit
      param = params_dict[name]
  KeyError: 'model.layers.0.mlp.down_proj.weight'
