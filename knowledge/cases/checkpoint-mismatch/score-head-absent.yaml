title: A generative checkpoint was loaded as a classifier
family: checkpoint-mismatch
engines: [vllm]
affected: any
signatures:
  - not initialized from checkpoint:? \{\W{0,3}(?:score|classifier)\.(?:weight|bias)
cause: The model was converted for classification or scoring, but the checkpoint has no score head. Rerankers such as Qwen3-Reranker score with two output tokens instead.
fixes:
  - summary: For such a reranker, build the head from those tokens with --hf-overrides.
    kind: args
    safety: manual
    command: "--hf-overrides '{\"architectures\": [\"Qwen3ForSequenceClassification\"], \"classifier_from_token\": [\"no\", \"yes\"], \"is_original_qwen3_reranker\": true}'"
  - summary: Use a checkpoint saved for sequence classification (seq-cls), or remove --convert classify or --task score.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/43062
  - https://github.com/vllm-project/vllm/pull/19260
example: |
  ValueError: Following weights were not initialized from checkpoint: {'score.weight'}
