title: The engine reports an unsupported model
family: architecture
affected: any
signatures:
  - (?:unsupported|unknown|unrecognized) model[ _](?:architecture|type|arch)\b
  - (?:model[ _]type|model architectures?) \S{1,80} (?:is|are) not (?:yet |currently )?supported
  - error loading model architecture
generic: true
cause: The engine does not know this model's architecture.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release.
    kind: package
    safety: risky
  - summary: If no release lists it, use a model or a conversion with a supported architecture, or run this one with Transformers.
    kind: other-model
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model.cpp
example: |
  RuntimeError: unsupported model architecture
