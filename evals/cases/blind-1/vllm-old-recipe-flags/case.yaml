title: A recipe for a larger model has removed flags and a split that the heads do not allow
source: https://github.com/SemiAnalysisAI/InferenceX/pull/1371
family: arguments
kind: repairable
engine: vllm
model: smollm
command: '{serve} --disable-log-requests --swap-space 4 --tensor-parallel-size 2'
healthy: '{serve}'
