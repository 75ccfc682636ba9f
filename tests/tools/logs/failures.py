"""Logs of failed starts, each with the error that began it."""

HEADS = """\
Traceback (most recent call last):
  File "/srv/env/lib/python3.12/site-packages/vllm/engine/arg_utils.py", line 1277, in create_config
    config = VllmConfig(*args, **kwargs)
  File "/srv/env/lib/python3.12/site-packages/vllm/config/__init__.py", line 310, in __post_init__
    self.model_config.verify_with_parallel_config(self.parallel_config)
  File "/srv/env/lib/python3.12/site-packages/vllm/config/model.py", line 1101, in verify_parallel
    raise ValueError(
ValueError: Total number of attention heads (14) must be divisible by tensor parallel size (4).
"""
SYMBOL = """\
Traceback (most recent call last):
  File "/srv/env/lib/python3.12/site-packages/vllm/platforms/__init__.py", line 275, in __getattr__
    _current_platform = resolve_obj_by_qualname(platform_cls_qualname)()
  File "/srv/env/lib/python3.12/site-packages/vllm/platforms/cuda.py", line 18, in load_kernels
    import vllm._C
ImportError: /srv/env/lib/python3.12/site-packages/vllm/_C.abi3.so: undefined symbol: _ZN3c104cuda9X
"""
UNKNOWN = """\
Traceback (most recent call last):
  File "/srv/env/lib/python3.12/site-packages/vllm/model_executor/models/acme.py", line 51, in build
    self.mlp = AcmeMlp(config)
  File "/srv/env/lib/python3.12/site-packages/vllm/layers/quantization/acme.py", line 90, in create
    raise RuntimeError(message)
RuntimeError: the packed layout of this checkpoint has seven lanes where eight or sixteen would do
"""
FAILURES = {"heads": HEADS, "symbol": SYMBOL, "unknown": UNKNOWN}
