title: Ollama's Go template is given as the Jinja file, for a model that has its own
source: https://github.com/containers/ramalama/issues/1855
family: tokenizer
engine: llama.cpp
model: smollm.gguf
faults:
  - write_text:
      file: template
      text: |
        {{- range .Messages }}<|im_start|>{{ .Role }}
        {{ .Content }}<|im_end|>
        {{ end }}<|im_start|>assistant
command: "{serve} --jinja --chat-template-file model/template"
request:
  messages:
    - {role: system, content: You answer briefly.}
    - {role: user, content: "What is the capital of France?"}
