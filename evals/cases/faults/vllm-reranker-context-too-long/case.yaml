title: A reranker is given a longer context than its position table has
source: https://github.com/FlagOpen/FlagEmbedding/issues/528
family: arguments
engine: vllm
model: reranker
command: "{serve} --max-model-len 8192"
