title: The binary uses instructions that this CPU lacks
family: device
affected: any
signatures:
  - '(?<!an )Illegal[ _](?:hardware )?instruction(?! was encountered)'
  - '\bSIGILL\b'
  - '0xc000001d|WinError -1073741795'
  - 'exit(?:ed with)? ?(?:code|status)\W{1,3}(?:132|-4)\b'
  - '非法指令|Ungültiger Maschinenbefehl|Instruction non permise|Недопустимая инструкция'
  - 'CPU does not (?:have|support) (?:minimum vector extensions|AVX)'
  - 'signaled to shutdown with signal 4\b'
cause: The program was compiled for an instruction set, usually AVX2 or AVX-512, that this CPU or
  virtual machine does not offer.
fixes:
  - summary: 'Build from source on this machine, for its own instruction set (llama.cpp: -DGGML_NATIVE=ON,
      or -DGGML_AVX2=OFF and the like; vLLM: VLLM_CPU_DISABLE_AVX512=true).'
    kind: source
    safety: manual
  - summary: Use a CPU with AVX2 or AVX-512, as lscpu shows. In a virtual machine, pass the host's CPU
      type through.
    kind: hardware
    safety: manual
  - summary: Use the libraries of a release that is built for several CPUs, such as llama.cpp's plain CPU archive.
    kind: package
    safety: manual
    engines: [llama.cpp]
sources:
  - https://github.com/intel/ipex-llm/issues/12922
  - https://github.com/huggingface/text-generation-inference/issues/2238
  - https://github.com/oobabooga/textgen/issues/4053
example: |
  start.sh: line 4: 311 Illegal instruction (core dumped) llama-server -m model.gguf
