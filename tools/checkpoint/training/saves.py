"""Finds a trainer's save in or below a folder, and gathers it into one state dict."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.checkpoint import lazy
from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats.opcodes import Unsupported
from load_doctor.tools.checkpoint.formats.pickle import MALFORMED, Cut, Saved, load
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.training import deepspeed, fsdp, nested
from load_doctor.tools.checkpoint.weights import SHARD
from load_doctor.tools.domain.change import GatherWeights
from load_doctor.tools.domain.errors import DoctorError

_ZERO3 = "zero_pp_rank_0_mp_rank_00_model_states.pt"
_ZERO2 = "mp_rank_00_model_states.pt"
_RANK_FILE = re.compile(r"model_world_size_(\d+)_rank_\d+\.pt")
_PICKLE = re.compile(
    r"(?!training_args|optim|scheduler|scaler|rng_|random_states|adapter_|extra_state|consolidated)"
    r"[^.].*\.(bin|pt|pth|ckpt|pth\.tar)"
)
_INNER = re.compile(r"global_step\d+|pytorch_model(_fsdp(_0)?)?|actor|model|checkpoint|dcp")


def find_save(root: Path) -> GatherWeights | None:
    with suppress(OSError):
        inner = _in_order(p for p in root.iterdir() if p.is_dir() and _INNER.fullmatch(p.name))
        with suppress(OSError, ValueError):
            # DeepSpeed records the folder of its newest save here.
            inner.append(root / Path((root / "latest").read_text().strip()).name)
        for folder in filter(Path.is_dir, (root, *reversed(inner))):
            names = {path.name for path in folder.iterdir()}
            if fsdp.METADATA in names and any(name.endswith(".distcp") for name in names):
                return GatherWeights(layout="fsdp", source=str(folder))
            if any(map(_RANK_FILE.fullmatch, names)):
                return GatherWeights(layout="fsdp-ranks", source=str(folder))
            if names & {_ZERO2, _ZERO3}:
                return GatherWeights(layout="deepspeed", source=str(folder))
        names = {path.name for path in root.iterdir() if _PICKLE.fullmatch(path.name)}
        saves = {
            (m["stem"] if (m := SHARD.fullmatch(name)) else name): name for name in sorted(names)
        }
        if len(saves) == 1:
            return GatherWeights(layout="nested", source=str(root / min(names)))
    return None


def gather(change: GatherWeights) -> dict[str, LazyTensor]:
    source = Path(change.source)
    try:
        tensors = _READERS[change.layout](source)
    except (Cut, *MALFORMED, FileNotFoundError) as error:
        raise DoctorError(f"{source.name} is damaged or incomplete: {error}") from error
    except (Unsupported, NotImplementedError, LookupError, TypeError, AttributeError) as error:
        raise DoctorError(f"{source.name} holds objects that only its trainer can read") from error
    if not any(len(tensor.shape) > 1 and tensor.content.size for tensor in tensors.values()):
        raise DoctorError(f"{source.name} holds no weights")
    # The engine would round master weights to the model's dtype anyway.
    for name, tensor in tensors.items():
        if change.dtype and tensor.dtype == "F32" and name.endswith((".weight", ".bias")):
            tensors[name] = lazy.cast(tensor, change.dtype)
    return tensors


def _in_order(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: [int(n) for n in re.findall(r"\d+", path.name)])


def _loaded(paths: Iterable[Path]) -> list[Saved]:
    return [load(CheckpointFile.of_path(path)) for path in _in_order(paths)]


def _nested(file: Path) -> dict[str, LazyTensor]:
    paths = [file]
    if shard := SHARD.fullmatch(file.name):
        paths = list(file.parent.glob(f"*-of-{shard['count']}{shard['suffix']}"))
        if len(paths) != int(shard["count"]):
            raise DoctorError(f"only {len(paths)} of its {int(shard['count'])} files are there")
    return {n: tensor for saved in _loaded(paths) for n, tensor in nested.state_dict(saved).items()}


def _deepspeed(folder: Path) -> dict[str, LazyTensor]:
    if any(folder.glob("*mp_rank_01*")) or any(folder.glob("*layer_*model_states.pt")):
        raise DoctorError("it is also split by tensor, pipeline or expert parallelism")
    # Below stage 3, rank 0 saves the whole model.
    if (folder / _ZERO2).exists():
        return _nested(folder / _ZERO2)
    models, optimizers = (
        _loaded(folder.glob(f"*zero_pp_*_{k}_states.pt")) for k in ("model", "optim")
    )
    if not optimizers:
        raise DoctorError("the optim_states.pt files, which hold the weights, are missing")
    return deepspeed.state_dict(models, optimizers)


def _ranks(folder: Path) -> dict[str, LazyTensor]:
    found = [match for path in folder.iterdir() if (match := _RANK_FILE.fullmatch(path.name))]
    if {int(match[1]) for match in found} != {len(found)}:
        raise DoctorError(f"it has the files of {len(found)} of its {found[0][1]} ranks")
    return fsdp.by_rank(_loaded(folder / match[0] for match in found))


_READERS = {
    "nested": _nested,
    "deepspeed": _deepspeed,
    "fsdp": fsdp.distributed,
    "fsdp-ranks": _ranks,
}
