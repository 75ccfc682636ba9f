title: Nine attention heads over two ranks
source: https://github.com/MIV-XJTU/FSDrive/issues/21
family: parallelism
engine: vllm
model: smollm
command: "{serve} --tensor-parallel-size 2"
