title: llama.cpp does not know the multimodal projector
family: architecture
engines: [llama.cpp, ollama]
affected: any
signatures:
  - unknown projector type:? ?(?P<kind>[\w.-]{0,40})
cause: The mmproj file's projector{% if kind %} ({{ kind }}){% endif %} is newer than this build.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Run text only, without the mmproj file. Images and audio will not work.
    kind: args
    safety: tradeoff
    command: --no-mmproj
    args:
      --mmproj: false
      --no-mmproj: true
    engines: [llama.cpp]
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/tools/mtmd/clip.cpp
example: |
  clip_init: failed to load model 'mmproj-f16.gguf': load_hparams: unknown projector type: lfm2
