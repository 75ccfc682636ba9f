title: ModelScope is selected and missing or too old
family: dependency
affected: any
signatures:
  - 'install modelscope>='
  - 'needs modelscope>='
  - 'No module named \W{0,2}modelscope'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}modelscope'
cause: The engine was told to download from ModelScope, and that package is missing or outdated.
fixes:
  - summary: Install or upgrade modelscope.
    kind: package
    safety: risky
    command: pip install -U modelscope
    packages:
      - modelscope
  - summary: Or download from Hugging Face.
    kind: env
    safety: safe
    command: unset VLLM_USE_MODELSCOPE SGLANG_USE_MODELSCOPE
    env:
      VLLM_USE_MODELSCOPE:
      SGLANG_USE_MODELSCOPE:
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/transformers_utils/__init__.py
example: |
  ImportError: Please install modelscope>=1.18.1 via `pip install modelscope>=1.18.1` to use ModelScope.
