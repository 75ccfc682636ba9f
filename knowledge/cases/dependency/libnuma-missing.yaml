title: The system library libnuma is missing
family: dependency
affected: any
signatures:
  - 'libnuma\.so[\d.]*:? cannot open shared object'
cause: The kernels link to libnuma, which slim images lack and no pip package supplies.
fixes:
  - summary: Install libnuma (numactl-libs on RHEL).
    kind: package
    safety: manual
    command: apt-get install -y libnuma1 libnuma-dev
sources:
  - https://github.com/odysseus-dev/odysseus/pull/6257
  - https://github.com/sgl-project/sglang/pull/15355
example: |
  ImportError: libnuma.so.1: cannot open shared object file: No such file or directory
