title: A fine-tune saved with its LoRA layers unmerged, whose projections are skipped silently
source: https://github.com/huggingface/trl/issues/2698
family: checkpoint-mismatch
engine: sglang
model: tiny-llama
setup:
  - run: round_weights.py
faults:
  - run: unmerge.py
  - write_json:
      file: adapter_config.json
      peft_type: LORA
      task_type: CAUSAL_LM
      r: 4
      lora_alpha: 8
      target_modules: [q_proj, v_proj]
