title: A Kubernetes service named vllm overwrites VLLM_PORT
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'VLLM_PORT \S{1,80} appears to be a URI'
  - 'invalid literal for int\(\) with base 10: \W{0,2}tcp://'
cause: Kubernetes sets NAME_PORT=tcp://... for each service, and the engine reads that variable as its
  own port number.
fixes:
  - summary: Unset it before the start.
    kind: env
    safety: safe
    command: unset VLLM_PORT
    env:
      VLLM_PORT: null
  - summary: 'Rename the service, or set enableServiceLinks: false in the pod.'
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/envs.py
example: |
  ValueError: VLLM_PORT 'tcp://10.96.0.12:8000' appears to be a URI. This may be caused by a Kubernetes service discovery issue
