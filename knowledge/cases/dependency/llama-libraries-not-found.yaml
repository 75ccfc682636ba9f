title: llama.cpp cannot find its own shared libraries
family: dependency
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - '(?P<library>lib(?:llama|ggml|mtmd)[\w-]*)\.so[\d.]*:? cannot open shared object'
  - 'Library not loaded: \S{0,100}(?P<library>lib(?:llama|ggml|mtmd)[\w-]*)'
cause: The program was moved or installed away from {{ library }}, or the loader's cache does not list it.
fixes:
  - summary: Start the program from the folder where it was built or installed, not a copy of it.
    kind: args
    safety: safe
    operator: {name: use_installed_program}
  - summary: Add the folder with the libraries (build/bin, /usr/local/lib, or /app in the image) to
      LD_LIBRARY_PATH, or run ldconfig after installing.
    kind: env
    safety: manual
    command: export LD_LIBRARY_PATH=/usr/local/lib:$LD_LIBRARY_PATH
  - summary: Update to a newer build or image, or rebuild with static libraries.
    kind: package
    safety: manual
    command: cmake -B build -DBUILD_SHARED_LIBS=OFF
sources:
  - https://github.com/ggml-org/llama.cpp/issues/11267
  - https://github.com/ggml-org/llama.cpp/issues/23550
  - https://github.com/ggml-org/llama.cpp/issues/17950
example: |
  ./llama-server: error while loading shared libraries: libmtmd.so.0: cannot open shared object file: No such file or directory
