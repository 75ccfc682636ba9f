title: Code uses a name that newer transformers removed
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}(?P<name>is_torch_fx_available|is_flash_attn_available|is_flash_attn_greater_or_equal_2_10|AutoModelForVision2Seq|LossKwargs|SlidingWindowCache|HybridCache|shard_checkpoint|top_k_top_p_filtering|VideoInput|LogitsWarper|BeamSearchScorer|TRANSFORMERS_CACHE|ALLOWED_LAYER_TYPES|_expand_mask|is_torch_tpu_available|is_offline_mode|download_url|is_remote_url|find_pruneable_heads_and_indices|apply_chunking_to_forward|AdamW|is_tf_available|is_flax_available|is_safetensors_available|PytorchGELUTanh|ChatTemplateLoadKwargs|bytes_to_unicode)\W{0,2}
    from \W{0,2}transformers'
  - 'DynamicCache\W{0,2} (?:object )?has no attribute \W{0,2}(?P<name>seen_tokens|get_max_length|get_usable_length|from_legacy_cache)'
  - 'No module named \W{0,2}(?P<name>transformers\.(?:onnx|deepspeed|tokenization_utils_fast|utils\.fx|utils\.model_parallel_utils|generation\.beam_search))'
cause: The engine or the model's own code uses {{ name }}, which the installed transformers has removed.
fixes:
  - summary: Downgrade transformers to the version that the engine pins or config.json names
      (transformers_version); for names dropped in 5, that is transformers<5, such as 4.57.6.
    kind: package
    safety: risky
    packages: ['transformers<5']
    command: pip install "transformers<5"
  - summary: Upgrade {{ engine_name }} to a newer release, which brings versions that fit
      together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/baaivision/Emu3.5/issues/57
example: |
  ImportError: cannot import name 'is_torch_fx_available' from 'transformers.utils.import_utils'
