title: An optional part of vLLM is not installed
family: dependency
engines:
  - vllm
affected: any
signatures:
  - 'install \W?vllm\[(?P<extra>[\w-]+)\]'
cause: This model or option needs vLLM's "{{ extra }}" extra.
fixes:
  - summary: Install the extra.
    kind: package
    safety: risky
    command: pip install "vllm[{{ extra }}]"
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/import_utils.py
example: |
  ImportError: Please install vllm[audio] for audio support
