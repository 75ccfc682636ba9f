title: The server is terminated before it has finished starting
family: distributed
affected: any
signatures:
  - 'KeyboardInterrupt: terminated'
  - '(?:Startup|Liveness) probe failed'
confidence: possible
cause: The server received SIGTERM while loading. On Kubernetes, a startup or liveness probe that runs
  out does this.
fixes:
  - summary: Give the pod a startupProbe on /health with a failureThreshold that covers the whole load,
      or raise initialDelaySeconds.
    kind: other
    safety: manual
    operator: {name: extend_startup_probe, arguments: {seconds: 1800}}
sources:
  - https://github.com/vllm-project/vllm/issues/17386
  - https://github.com/vllm-project/vllm/pull/19377
example: |
  KeyboardInterrupt: terminated
