"""Issue texts, written for these tests."""

REPO = "acme/engine"
ERROR = (
    "ValueError: Total number of attention heads ({}) must be divisible by "
    "tensor parallel size (8)."
)
HEADS = f"""I ran `vllm serve acme/llm --tensor-parallel-size 8` with vllm==0.9.1.

```
{ERROR.format(28)}
```"""
WRAPPER = """```
(APIServer pid=7) RuntimeError: Engine core initialization failed. See root cause above.
```"""
UNKNOWN = """Traceback (most recent call last):
  File "/opt/site-packages/vllm/model_executor/models/wombat.py", line 12, in __init__
    self.burrow = dig(config)
IndexError: the burrow has no such room"""
SLOW = "vLLM serves the model, but throughput is much slower than last month. Why?"
