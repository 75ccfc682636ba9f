"""Fits the constants of the GPU memory estimate to real launches, and measures its error.

python -m benchmarks.memory            the errors, with each model family left out in turn
python -m benchmarks.memory --write    also store the constants fitted to all families
"""

import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

import numpy as np

from load_doctor.knowledge.rules.resources import memory, splits
from load_doctor.knowledge.sizing import overheads
from load_doctor.knowledge.sizing.breakdown import breakdown
from load_doctor.knowledge.sizing.launch import GIB, Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.overheads import Constants
from load_doctor.tools.domain.command import Command
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.gpu_models import describe_machine
from load_doctor.tools.inspector import Inspector

DATA = json.loads((Path(__file__).parent / "data/h100-launches.json").read_bytes())
STORED = Path(__file__).parents[1] / "knowledge/data/gpu-memory.json"
NOTHING = Constants(**dict.fromkeys(Constants.model_fields, 0))


@dataclass(frozen=True)
class Run:
    family: str
    facts: Facts
    started: bool
    measured: dict
    peer: dict

    def size(self, name):
        return self.measured[f"{name}_gib"] * GIB

    @property
    def launch(self):
        return Launch.of(self.facts)

    @property
    def overheads(self):
        return Memory(self.launch).stages[0].overheads


def read_runs(folder):
    runs = []
    for launch in DATA["launches"]:
        model = DATA["models"][launch["model"]]
        (path := Path(folder, launch["model"])).mkdir(parents=True, exist_ok=True)
        (path / "config.json").write_text(json.dumps(model["dimensions"]))
        command = Command(argv=["absent/vllm", "serve", str(path), *launch["flags"].split()])
        machine = describe_machine(f"{launch['gpus']}xH100")
        facts = Inspector(command, "headers", machine, "0.19.0").facts()
        figures = launch["measured"], launch.get("peer", {})
        runs.append(Run(model["family"], facts, launch["started"], *figures))
    return runs


def using(constants):
    return patch.object(overheads, "fitted", lambda: constants)


def regression(runs, names, predicted, measured):
    """Least squares. The estimate is linear in these constants, so a unit of each is a column."""

    def column(**values):
        with using(NOTHING.model_copy(update=values)):
            return np.array([predicted(run) for run in runs], float)

    columns = np.stack([column(**{name: 1}) - column() for name in names], axis=1)
    target = np.array([measured(run) for run in runs]) - column()
    scale = np.abs(columns).max(axis=0).clip(1)
    return dict(zip(names, np.linalg.lstsq(columns / scale, target)[0] / scale, strict=True))


def fit(runs):
    # One launch of each model and layout, so that a model that was run often counts once.
    distinct = {(r.facts.call.get("model"), r.launch.layout): r for r in runs if r.measured}
    logged, total = list(distinct.values()), DATA["cuda_total_gib"] * GIB
    alone, split = ([r for r in logged if (r.launch.layout.tp > 1) == tp] for tp in (False, True))
    context = median(total - run.size("free_at_start") for run in alone)
    outside = median(run.size("non_torch") for run in alone)
    values = {
        "driver_reserve": logged[0].launch.gpu.total - total,
        "cuda_context": context,
        "communicator": median(total - run.size("free_at_start") for run in split) - context,
        "outside_torch": outside,
        "collective_buffers": median(run.size("non_torch") for run in split) - outside,
    }
    # Only where the sampler makes the peak: with a small vocabulary the forward pass does.
    with using(NOTHING.model_copy(update={"per_logit": 14})):
        sampling = [run for run in logged if run.overheads.sampler > run.overheads.forward]
    values |= regression(
        sampling,
        ["per_logit", "blas_workspace"],
        lambda run: (
            overheads.fitted().blas_workspace + run.overheads.resident + run.overheads.sampler
        ),
        lambda run: run.size("activation_peak"),
    )
    values |= regression(
        logged,
        ["graph_base", "graph_per_layer", "graph_per_expert_layer"],
        lambda run: run.overheads.graphs,
        lambda run: run.size("cuda_graphs"),
    )
    with using(NOTHING.model_copy(update=values)):
        values |= repacking([run for run in runs if run.launch.model.is_mxfp4])
    return Constants(**{name: round(value, 2 * (value < 100)) for name, value in values.items()})


def repacking(runs):
    """No launch logs it. The failed ones bound it from below, and the others from above."""
    failed = [Memory(run.launch, bound=True).warm_up_room for run in runs if not run.started]
    started = [Memory(run.launch).warm_up_room for run in runs if run.started]
    least = max(failed, default=-(1 << 20)) + (1 << 20)
    return {"repacking_least": least, "repacking_most": min(started, default=least)}


def judge(run, constants):
    """The estimate's figures, and `will-fail`, `warning` or `ok`."""
    with using(constants):
        found = [*splits.check(run.facts), *memory.check(run.facts)]
        verdict = (
            "will-fail" if any(f.blocks_launch for f in found) else "warning" if found else "ok"
        )
        report = breakdown(run.facts)
    return report and {"weights_gib": report.weights / GIB, "kv_tokens": report.kv_tokens}, verdict


def held_out(runs):
    """Each run, judged with constants that were fitted without its family."""
    families = {run.family for run in runs}
    fits = {family: fit([run for run in runs if run.family != family]) for family in families}
    return [(run, *judge(run, fits[run.family])) for run in runs]


def errors(pairs, name):
    """The mean and the worst, in percent."""
    each = [100 * abs(figures[name] / run.measured[name] - 1) for run, figures in pairs]
    return mean(each), max(each)


def main():
    with tempfile.TemporaryDirectory() as folder:
        runs = read_runs(folder)
        constants, judged = fit(runs), held_out(runs)
        whole = [(run, *judge(run, constants)) for run in runs]
    if "--write" in sys.argv:
        STORED.write_text(constants.model_dump_json(indent=1) + "\n")
    ours = [(run, figures) for run, figures, _ in judged if run.started]
    print("| Family left out | Launches | Weights | Peer | KV tokens | Peer |\n" + "|---" * 6 + "|")
    for family in [*sorted({run.family for run in runs}), "all"]:
        mine = [(run, figures) for run, figures in ours if family in (run.family, "all")]
        peer = [(run, run.peer) for run, _ in mine]
        cells = [errors(each, n) for n in ("weights_gib", "kv_tokens") for each in (mine, peer)]
        shown = " | ".join(f"{average:.1f}% ({worst:.1f}%)" for average, worst in cells)
        print(f"| {family} | {len(mine)} | {shown} |")
    for title, results in (("Family left out", judged), ("Fitted to all", whole)):
        for started, kind in ((True, "started"), (False, "failed")):
            verdicts = [verdict for run, _, verdict in results if run.started == started]
            counts = ", ".join(f"{verdicts.count(v)} {v}" for v in sorted(set(verdicts)))
            print(f"{title}, of {len(verdicts)} that {kind}: {counts}")


if __name__ == "__main__":
    main()
