title: Two engines in one process register the same metrics
family: engine-bug
affected: any
signatures:
  - 'Duplicated timeseries in CollectorRegistry'
cause: A second engine or logger in this process registers Prometheus metrics that already exist.
fixes:
  - summary: >-
      Turn statistics off for the extra engine (--disable-log-stats), or run one engine per process.
    kind: args
    safety: tradeoff
    args: {--disable-log-stats: true}
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/pull/6354
example: |
  ValueError: Duplicated timeseries in CollectorRegistry: {'vllm:num_requests_running'}
