title: A GGUF tensor does not lie where the sizes say
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'tensor [''"`]?(?P<tensor>[\w.]+)[''"`]? has offset (?P<got>\d+), expected (?P<want>\d+)'
cause: '{{ tensor }} starts at byte {{ got }} and not at {{ want }}. The file is damaged, or a fork wrote it with another layout for one of its types.'
fixes:
  - summary: Re-download the GGUF, or reconvert and quantize it with this llama.cpp build.
    kind: checkpoint
    safety: manual
  - summary: If the model card names a fork of llama.cpp, run it with that fork or pick a standard quantization.
    kind: other-model
    safety: manual
example: |
  gguf_init_from_file_impl: tensor 'blk.0.attn_norm.weight' has offset 4096000, expected 4352000
