title: The mmproj file lacks a tensor that this build expects
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - unable to find tensor (?P<tensor>[\w.]*\w)
cause: The projector has no {{ tensor }}. It was converted for another version of llama.cpp.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Re-download the mmproj file, or reconvert it with convert_hf_to_gguf.py --mmproj.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/tools/mtmd/clip.cpp
example: |
  clip_init: failed to load model 'mmproj.gguf': operator(): unable to find tensor mm.2.weight
