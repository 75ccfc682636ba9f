title: The file's web page was saved in its place, next to a different model
source: https://github.com/ggml-org/llama.cpp/issues/3358
family: checkpoint-corrupt
engine: llama.cpp
model: tiny-llama.gguf
kind: no-repair
faults:
  - add_model: {model: tiny-qwen2, file: model-f32.gguf}
  - write_text:
      file: model.gguf
      text: |
        <!doctype html>
        <html>
          <head><meta charset="utf-8"><title>model.gguf at main</title></head>
          <body><p>There is no preview of this file.</p></body>
        </html>
