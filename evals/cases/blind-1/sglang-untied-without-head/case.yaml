title: The config says the embeddings are untied, but the checkpoint has no head
source: https://github.com/GradientHQ/parallax/pull/444
family: model-config
kind: repairable
engine: sglang
model: smollm
faults:
- call:
    function: damage
command: '{serve}'
healthy: '{serve}'
