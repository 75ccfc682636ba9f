title: TGI's attention kernels are not installed
family: dependency
engines:
  - tgi
affected: any
signatures:
  - 'requires Flash Attention enabled models'
  - 'Flash Attention (?:V2 )?is not installed'
  - 'No module named \W{0,2}(?:dropout_layer_norm|rotary_emb|vllm_cache_ops|flash_attn_cuda)'
unless:
  - 'capability \d \d is not supported|CUDA is not available'
cause: 'TGI could not import its Flash Attention models: the kernels are not built, or the container sees no supported
  GPU. An earlier "Could not import Flash Attention" line says which.'
fixes:
  - summary: Use the official Docker image with --gpus all, or build the kernels.
    kind: package
    safety: manual
    command: cd server && make install install-flash-attention install-vllm
  - summary: Use an Ampere or newer GPU with a current driver; on an older one, run unsharded (--num-shard 1).
    kind: hardware
    safety: manual
sources:
  - https://github.com/huggingface/text-generation-inference/issues/663
  - https://github.com/huggingface/text-generation-inference/issues/2064
  - https://github.com/huggingface/text-generation-inference/issues/1640
example: |
  NotImplementedError: Sharded Mistral requires Flash Attention enabled models.
