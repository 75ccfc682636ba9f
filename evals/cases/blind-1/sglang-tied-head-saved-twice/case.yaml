title: A tied checkpoint also holds a copy of the embeddings as its head
source: https://github.com/ml-explore/mlx-lm/pull/1298
kind: healthy
engine: sglang
model: smollm
setup:
- call:
    function: build
command: '{serve}'
healthy: '{serve}'
