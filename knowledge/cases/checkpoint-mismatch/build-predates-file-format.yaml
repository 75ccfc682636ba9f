title: The build predates the format of the file
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - unknown \(magic, version\) combination
  - GGUF file is version \d+ but this software only supports
cause: This build of llama.cpp does not know the format version of the file. Magic 46554747 is GGUF, which builds from before August 2023 cannot read.
fixes:
  - summary: Update llama.cpp or llama-cpp-python to the latest release. Run llama-cli or llama-server; a binary named main is left from an old build.
    kind: package
    safety: risky
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/8094
  - https://github.com/abetlen/llama-cpp-python/issues/446
example: |
  error loading model: unknown (magic, version) combination: 46554747, 00000003; is this really a GGML file?
