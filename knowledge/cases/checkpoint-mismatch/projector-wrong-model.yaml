title: The mmproj file belongs to another model
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - mismatch between text model \(n_embd = (?P<text>\d+)\) and mmproj \(n_embd = (?P<proj>\d+)\)
cause: The language model is {{ text }} wide and the projector {{ proj }}, so they come from different models.
fixes:
  - summary: Download the matching mmproj file from the same repository as the model, and pass it with --mmproj.
    kind: checkpoint
    safety: manual
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/tools/mtmd/mtmd.cpp
example: |
  mtmd_init_from_file: error: mismatch between text model (n_embd = 2560) and mmproj (n_embd = 3840)
