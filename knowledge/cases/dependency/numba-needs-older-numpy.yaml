title: NumPy is too new for Numba
family: dependency
affected: any
signatures:
  - 'Numba needs NumPy (?P<major>\d)\.(?P<minor>\d+) or less'
cause: The installed Numba accepts NumPy up to {{ major }}.{{ minor }}.
fixes:
  - summary: Downgrade NumPy to {{ major }}.{{ minor }}.
    kind: package
    safety: risky
    command: pip install "numpy<{{ major }}.{{ minor + 1 }}"
    packages:
      - numpy<{{ major }}.{{ minor + 1 }}
  - summary: Upgrade numba, if the engine does not pin it.
    kind: package
    safety: risky
    command: pip install -U numba
sources:
  - https://github.com/KytraScript/ComfyUI_MatAnyone_Kytra/issues/3
  - https://github.com/vllm-project/vllm/pull/16376
example: |
  ImportError: Numba needs NumPy 2.2 or less. Got NumPy 2.4.
