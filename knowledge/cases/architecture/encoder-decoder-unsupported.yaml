title: The engine does not run this encoder-decoder model
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - architectures:? \[?\W{0,3}(?P<arch>(?:M?T5|UMT5|LongT5|M2M100|Marian|Pegasus)\w*)
context:
  - not supported for now|Unsupported architectures
cause: '{{ arch }} is an encoder-decoder text model, which this engine does not implement.'
fixes:
  - summary: Run it with Transformers or another engine such as CTranslate2 or TGI, or use a supported decoder-only model.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/registry.py
example: |
  ValueError: Model architectures ['T5ForConditionalGeneration'] are not supported for now.
