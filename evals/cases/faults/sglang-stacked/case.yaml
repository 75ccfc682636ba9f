title: A context past the trained one, a byte order mark and a template in another folder
source: https://github.com/sgl-project/sglang/issues/1841
family: tokenizer
engine: sglang
model: smollm
faults:
  - byte_order_mark: tokenizer_config.json
  - copy_in: turns.jinja
# The flags of {cpu} are spelt out, so that the context is given once.
command: >-
  python -m sglang.launch_server --model-path ./model --device cpu
  --attention-backend torch_native --max-total-tokens 2048 --context-length 16384
  --disable-overlap-schedule --skip-server-warmup --chat-template turns.jinja
