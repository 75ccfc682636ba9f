title: A shared library is not found
family: dependency
affected: any
signatures:
  - '(?:Error|libraries|exception|failed)\W{1,3}.{0,200}?(?P<library>lib(?!nccl-|ibverbs|mlx)[\w+.-]{1,60}\.so[\d.]*):?
    cannot open shared object'
  - '^(?P<library>lib[\w+.-]{1,60}\.so[\d.]*):? cannot open shared object'
  - 'DLL load failed while importing (?P<library>\w+)'
  - 'Failed to load shared library \W?(?P<library>[^\s''"]{1,200})'
  - 'Library not loaded: (?P<library>\S{1,200})'
generic: true
cause: The loader cannot find {{ library }} or a library that it needs.
fixes:
  - summary: Install the system package that provides {{ library }}, or add its folder to LD_LIBRARY_PATH
      (PATH on Windows).
    kind: env
    safety: manual
  - summary: Reinstall the engine in the build that matches this system's CUDA version, or use its official
      Docker image.
    kind: package
    safety: risky
sources:
  - https://github.com/unslothai/unsloth/pull/7782
  - https://github.com/sgl-project/sglang/issues/5999
example: |
  llama-server: error while loading shared libraries: libcurl.so.4: cannot open shared object file: No such file or directory
