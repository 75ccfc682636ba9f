title: A Kubernetes service named vllm sets VLLM_PORT to a URI
source: https://github.com/vllm-project/vllm/issues/34199
family: distributed
kind: repairable
engine: vllm
model: smollm
faults:
- env:
    VLLM_PORT: tcp://127.0.0.1:8000
    VLLM_SERVICE_HOST: 127.0.0.1
    VLLM_SERVICE_PORT: '8000'
command: '{serve}'
healthy: '{serve}'
