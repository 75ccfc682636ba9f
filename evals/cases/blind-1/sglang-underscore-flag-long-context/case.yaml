title: A flag is spelt with an underscore, and the context is longer than the model's
source: https://github.com/sgl-project/sglang/issues/5032
family: arguments
kind: repairable
engine: sglang
model: smollm
command: python -m sglang.launch_server --model-path ./model --device cpu --attention-backend torch_native --max-total-tokens 2048 --context-length 32768 --disable-overlap-schedule --skip-server-warmup
  --enable_metrics
healthy: '{serve}'
