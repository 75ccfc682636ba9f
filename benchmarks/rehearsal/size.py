"""Times the rehearsal of a sparse 70B checkpoint on 8 ranks against that of a tiny model.

Run `.venv/bin/python -m benchmarks.rehearsal.size` after `make vllm`. Each rehearsal starts its own
worker with an empty cache, as a first `check --deep` does. It exits 1 if the ratio is over 1.5.
"""

import os
import resource
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from load_doctor.tools.domain.change import EditTensors
from load_doctor.tools.rehearsal.rehearser import Rehearser
from tests.support.launches import LLAMA_70B
from tests.support.rehearsals import dense, inspector_of

ROUNDS = 3
LIMIT = 1.5


def llama_70b():
    hidden, wide, vocab = (LLAMA_70B[f"{key}_size"] for key in ("hidden", "intermediate", "vocab"))
    layer = {
        f"self_attn.{part}_proj": (1024 if part in "kv" else hidden, hidden) for part in "qkvo"
    }
    layer |= {"mlp.gate_proj": (wide, hidden), "mlp.up_proj": (wide, hidden)}
    layer |= {"mlp.down_proj": (hidden, wide)}
    layer |= dict.fromkeys(("input_layernorm", "post_attention_layernorm"), (hidden,))
    shapes = {f"model.layers.{n}.{name}": s for n in range(80) for name, s in layer.items()}
    shapes |= dict.fromkeys(("model.embed_tokens", "lm_head"), (vocab, hidden))
    shapes["model.norm"] = (hidden,)
    config = LLAMA_70B | {"architectures": ["LlamaForCausalLM"], "dtype": "bfloat16"}
    return config, {f"{name}.weight": ("BF16", shape) for name, shape in shapes.items()}


def measure(model, ranks):
    """Seconds for the first rehearsal, and for one more candidate."""
    with tempfile.TemporaryDirectory() as scratch, closing(Rehearser(live=True)) as rehearser:
        os.environ["XDG_CACHE_HOME"] = scratch
        flags = f"--skip-tokenizer-init --tensor-parallel-size {ranks}"
        facts = inspector_of(Path(scratch, "model"), model, flags, rehearser=rehearser).facts()
        start = time.perf_counter()
        if not facts.rehearsal.passed:
            sys.exit(f"the rehearsal did not pass: {facts.rehearsal}")
        first = time.perf_counter()
        # Or the cache would answer for the candidate, and not the worker.
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "empty"))
        # Two layers change places, so the tensors differ and still fill the model.
        names = [f"model.layers.{n}.mlp.up_proj.weight" for n in (0, 1)]
        swapped = EditTensors(rename=dict(zip(names, names[::-1], strict=True)))
        if not facts.rehearse([swapped]).passed:
            sys.exit("the candidate did not pass")
        return first - start, time.perf_counter() - first, facts.rehearsal.weight_bytes[0]


def main():
    models = {
        "tiny, 1 rank": (dense("llama", "LlamaForCausalLM"), 1),
        "70B, 8 ranks": (llama_70b(), 8),
    }
    runs = {name: [] for name in models}
    for _ in range(ROUNDS):
        for name, (model, ranks) in models.items():
            runs[name].append(measure(model, ranks))
    medians = {
        name: [*map(statistics.median, zip(*rows, strict=True))] for name, rows in runs.items()
    }
    for name, (first, candidate, size) in medians.items():
        each = ", ".join(f"{row[0]:.1f}" for row in runs[name])
        print(
            f"{name:13} {first:5.1f} s ({each}); a candidate {candidate:.3f} s; {size:,} B a rank"
        )
    tiny, large = (median[0] for median in medians.values())
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"ratio {large / tiny:.2f} (limit {LIMIT}); largest process {peak:.0f} MiB")
    return large / tiny <= LIMIT


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
