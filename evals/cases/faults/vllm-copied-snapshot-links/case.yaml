title: A snapshot was copied out of the Hub cache as links, which now lead nowhere
source: https://github.com/keiretsu-labs/kubernetes-manifests/pull/2517
family: checkpoint-corrupt
engine: vllm
model: smollm
faults:
  - copy_snapshot_links:
