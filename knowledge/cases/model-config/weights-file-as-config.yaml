title: A weights file was read as the config
family: model-config
affected: any
signatures:
  - config file at .{0,400}?\.(?P<suffix>gguf|safetensors|bin|pth?)\W{0,3} is not a valid JSON
cause: The model path names a .{{ suffix }} file, and the engine tried to read it as config.json.{% if suffix == "gguf" %} This installation has no GGUF support.{% endif %}
fixes:
  - summary: 'Upgrade vLLM: it reads GGUF from 0.5.5 on, and recent releases through vllm-gguf-plugin.'
    kind: package
    safety: risky
    when: suffix == "gguf"
    engines: [vllm]
  - summary: Point the engine at the Hugging Face folder that holds config.json and safetensors weights{% if suffix == "gguf" %} (original, AWQ or GPTQ), or run the GGUF with llama.cpp{% endif %}.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/5011
  - https://github.com/vllm-project/vllm/issues/1002
example: |
  OSError: It looks like the config file at '/srv/llm/chat.Q4_K_M.gguf' is not a valid JSON file.
