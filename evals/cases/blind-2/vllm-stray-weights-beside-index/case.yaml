title: A weight file that the index does not name lies beside the shards and is ignored.
source: https://github.com/Blaizzy/mlx-vlm/pull/1464
kind: healthy
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
command: '{serve} --served_model_name main backup --max_num_seqs=4'
healthy: '{serve} --served_model_name main backup --max_num_seqs=4'
