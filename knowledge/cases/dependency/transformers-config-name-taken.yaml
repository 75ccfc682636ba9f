title: The engine registers a model type that transformers now has too
family: dependency
affected: any
signatures:
  - '(?P<name>\b[\w-]{1,40})\W{0,2} is already used by a Transformers (?:config|model)'
cause: The installed transformers is newer than the engine and already defines "{{ name }}", which the engine
  tries to register again.
fixes:
  - summary: Downgrade transformers to 4.53.3, the last before aimv2 (transformers<4.54.0).
    kind: package
    safety: risky
    command: pip install "transformers<4.54.0"
    packages:
      - transformers<4.54.0
    when: name == "aimv2"
  - summary: Downgrade transformers to 4.48.3 (transformers<4.49).
    kind: package
    safety: risky
    command: pip install transformers==4.48.3
    packages:
      - transformers==4.48.3
    when: '"qwen2_5_vl" in name | lower'
  - summary: Downgrade transformers to the version that this engine release pins.
    kind: package
    safety: risky
    when: name != "aimv2" and "qwen2_5_vl" not in name | lower
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/pull/20921
  - https://github.com/HabanaAI/vllm-fork/pull/1663
example: |
  ValueError: 'aimv2' is already used by a Transformers config, pick another name.
