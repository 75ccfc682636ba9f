title: huggingface_hub 1.x passes an argument that the engine also sets
family: dependency
engines:
  - vllm
  - sglang
affected: huggingface_hub>=1
signatures:
  - 'multiple values for keyword argument \W?disable\b'
cause: A newer huggingface_hub passes disable= to the engine's progress-bar class, which sets it a second
  time.
fixes:
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Downgrade huggingface_hub below 1.0, with transformers 4.
    kind: package
    safety: risky
    command: pip install "huggingface_hub<1.0" "transformers<5"
    packages:
      - huggingface_hub<1.0
      - transformers<5
sources:
  - https://github.com/sgl-project/mini-sglang/pull/105
example: |
  TypeError: tqdm.asyncio.tqdm_asyncio.__init__() got multiple values for keyword argument 'disable'
