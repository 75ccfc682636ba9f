title: Model code imports attention classes that transformers 4.48 removed
family: dependency
affected: transformers>=4.48
signatures:
  - 'cannot import name \W{0,2}(?P<name>\w+(?:FlashAttention2|SdpaAttention|_ATTENTION_CLASSES))\W{0,2} from \W{0,2}transformers'
cause: The model's own code imports {{ name }}, which was removed in transformers 4.48.
fixes:
  - summary: Downgrade transformers to 4.47.1 (or the 4.46.3 that the model card names).
    kind: package
    safety: risky
    command: pip install transformers==4.47.1
    packages:
      - transformers==4.47.1
  - summary: Upgrade {{ engine_name }} to a release with its own implementation of the
      model, which does not run that code.
    kind: package
    safety: risky
sources:
  - https://github.com/deepseek-ai/DeepSeek-OCR/issues/126
  - https://github.com/axolotl-ai-cloud/axolotl/issues/2266
example: |
  ImportError: cannot import name 'LlamaFlashAttention2' from 'transformers.models.llama.modeling_llama'
