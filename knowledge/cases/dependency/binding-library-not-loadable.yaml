title: llama-cpp-python cannot load its compiled library
family: dependency
engines: [llama.cpp]
affected: any
signatures:
  - 'Shared library with base name \W?(?:llama|llava|ggml|mtmd)\W? not found'
  - 'Could not find module \W.{0,300}?(?:llama|ggml[\w-]{0,12})\.dll'
cause: The package's own library is absent, or a library that it needs is, usually the CUDA runtime of the version that the wheel was built for.
fixes:
  - summary: Install the CUDA toolkit that the wheel was built for, and put its bin folder on PATH with CUDA_PATH set (LD_LIBRARY_PATH on Linux). Windows also needs the Visual C++ runtime.
    kind: package
    safety: manual
  - summary: Reinstall llama-cpp-python from a wheel that matches this machine, or rebuild it here, and run from outside its source directory.
    kind: package
    safety: risky
    command: pip install --force-reinstall --no-cache-dir llama-cpp-python
sources:
  - https://github.com/abetlen/llama-cpp-python/issues/1764
  - https://github.com/abetlen/llama-cpp-python/issues/1280
example: |
  FileNotFoundError: Shared library with base name 'llama' not found
