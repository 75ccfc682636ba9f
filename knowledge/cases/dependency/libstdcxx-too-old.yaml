title: The C++ runtime library is too old
family: dependency
affected: any
signatures:
  - '(?P<needed>(?:GLIBCXX|CXXABI)_[\d.]+)\W{0,2} not found'
cause: The libstdc++ that is loaded lacks {{ needed }}. Conda and the system each have a copy, and the older
  one wins.
fixes:
  - summary: Upgrade libstdc++ (libstdc++6 from the system, or conda's).
    kind: package
    safety: manual
    command: conda install -c conda-forge libstdcxx-ng
  - summary: Put the newer copy first with LD_LIBRARY_PATH or LD_PRELOAD.
    kind: env
    safety: manual
    command: export LD_LIBRARY_PATH=$CONDA_PREFIX/lib:$LD_LIBRARY_PATH
sources:
  - https://github.com/saturncloud/images/pull/483
  - https://github.com/kvcache-ai/ktransformers/issues/524
example: |
  ImportError: /usr/lib64/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by /srv/env/ext.so)
