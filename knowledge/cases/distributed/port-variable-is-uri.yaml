title: Kubernetes set VLLM_PORT to a service's address
family: distributed
engines: [vllm]
affected: any
signatures:
  - 'VLLM_PORT \W?\S{1,100} appears to be a URI'
  - 'invalid literal for int\(\) with base 10: \W?tcp://'
cause: Kubernetes gives every pod a NAME_PORT variable for each service. A service named vllm therefore sets VLLM_PORT to an address, where vLLM expects a number.
fixes:
  - summary: 'Rename the service so that it is not called vllm, or set enableServiceLinks: false in the pod''s spec.'
    kind: other
    safety: manual
  - summary: Unset VLLM_PORT before the engine starts.
    kind: env
    safety: safe
    command: unset VLLM_PORT
    env: {VLLM_PORT: null}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/envs.py
example: |
  ValueError: VLLM_PORT 'tcp://10.96.0.7:8000' appears to be a URI. This may be caused by a Kubernetes service discovery issue
