title: torchaudio does not match torch
family: dependency
affected: any
signatures:
  - 'torchaudio[\w/.-]{0,60}: undefined symbol'
  - 'PyTorch and TorchAudio were compiled with different CUDA'
  - 'Could not load this library: \S{0,200}torchaudio'
cause: torchaudio was built for another torch version or CUDA build.
fixes:
  - summary: Reinstall torchaudio and torch in the matching versions that the engine pins.
    kind: package
    safety: risky
    command: uv pip install --reinstall-package torch --reinstall-package torchaudio {{ engine_package }} --torch-backend=auto
  - summary: For a text model, uninstall torchaudio.
    kind: package
    safety: risky
    command: pip uninstall -y torchaudio
sources:
  - https://github.com/pytorch/pytorch/issues/85647
example: |
  OSError: /srv/env/site-packages/torchaudio/lib/libtorchaudio.so: undefined symbol: _ZN2at4_ops9fft_irfft4callE
