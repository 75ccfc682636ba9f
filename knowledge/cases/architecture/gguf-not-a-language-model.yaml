title: The GGUF holds an image or video model
family: architecture
engines: [llama.cpp, ollama]
affected: any
signatures:
  - unknown model architecture:? \W{0,3}(?P<arch>flux|sd[13]|sdxl|wan|hyvid|ltxv|hidream|lumina2|qwen_image)\b
  - "unknown model architecture: ''"
context:
  - unknown model architecture
cause: '{% if arch %}{{ arch }} is a diffusion model stored as GGUF.{% else %}The file names no architecture, like the GGUF files of diffusion models.{% endif %} llama.cpp runs language models only.'
fixes:
  - summary: Load the file with a diffusion runtime such as stable-diffusion.cpp or ComfyUI, and give llama.cpp a language model.
    kind: other-model
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model.cpp
example: |
  error loading model architecture: unknown model architecture: 'flux'
