title: torchcodec cannot load FFmpeg
family: dependency
affected: any
signatures:
  - 'Error: Could not load libtorchcodec'
  - 'libav(?:util|codec|format)\.so[\d.]*:? cannot open shared object'
cause: torchcodec is imported at start-up and needs FFmpeg's shared libraries and a matching torch.
fixes:
  - summary: Install FFmpeg, and the torchcodec version that matches torch.
    kind: package
    safety: manual
    command: apt-get install -y ffmpeg
  - summary: Upgrade {{ engine_name }} to a release that starts without it, or uninstall
      torchcodec for a text model.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/pull/47888
  - https://github.com/vllm-project/vllm/issues/48395
example: |
  RuntimeError: Could not load libtorchcodec. Likely causes:
