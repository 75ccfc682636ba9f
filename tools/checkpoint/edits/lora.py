"""Merges a PEFT LoRA adapter into its base weights, as `merge_and_unload()` does."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from load_doctor.tools.checkpoint import lazy
from load_doctor.tools.checkpoint.edits.shards import Tensors, rewrite, tensors_in
from load_doctor.tools.checkpoint.files import Files
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.peft import FILES, SETTINGS
from load_doctor.tools.checkpoint.reader import Memo, header_of
from load_doctor.tools.checkpoint.weights import FLOATS
from load_doctor.tools.domain.errors import DoctorError

_FACTOR = re.compile(
    r"(.+)\.lora_(A|B|embedding_[AB]|magnitude_vector)(\.(?!weight$)[\w-]+)?(\.weight)?"
)
_WRAPPER = re.compile(r"^(module\.|_orig_mod\.)*base_model\.model\.|(?<=\.)base_layer\.")
_TRAINED_COPY = re.compile(r"(?<=\.)modules_to_save\.([\w-]+\.)?")
_CHANGES_BASE = re.compile(r"pissa|olora|corda|loftq|lora_ga")
_SAMPLED_ROWS = 256
_UNMERGEABLE = ("layer_replication", "alora_invocation_tokens", "target_parameters", "use_qalora")


def settings_in(view: Files) -> dict[str, Any]:
    try:
        settings = dict(json.loads(view[SETTINGS].read()))
    except (KeyError, ValueError, TypeError):
        raise DoctorError(f"only an intact {SETTINGS} gives the adapter's scale") from None
    if settings.get("peft_type", "LORA") != "LORA" or any(map(settings.get, _UNMERGEABLE)):
        raise DoctorError("it is no plain LoRA or DoRA adapter")
    return settings


def adapter_in(view: Files, file: str, memo: Memo) -> Tensors:
    header = header_of(file, view[file], memo) if file in view else None
    if not header or header.damage or not header.known:
        raise DoctorError(f"{file} cannot be read")
    return tensors_in(file, view[file], header)


def changes_base(settings: Mapping[str, Any]) -> bool:
    """Whether training began by changing the base's weights, as PiSSA does."""
    return bool(_CHANGES_BASE.match(str(settings.get("init_lora_weights"))))


def merge(view: Files, loaded: Sequence[str], memo: Memo) -> Files:
    settings, file = settings_in(view), next((name for name in FILES if name in view), None)
    adapter = adapter_in(view, file, memo) if file else Tensors()
    rest = {name: entry for name, entry in view.items() if name not in (SETTINGS, *FILES)}
    try:
        return rewrite(rest, loaded, memo, partial(_merged, adapter=adapter, settings=settings))
    except (TypeError, re.error) as error:
        raise DoctorError(f"{SETTINGS} has a value that PEFT would refuse: {error}") from error


def _merged(stored: Tensors, adapter: Tensors, settings: Mapping[str, Any]) -> Tensors:
    wrapped = any(".base_layer." in name for name in stored)
    if not wrapped and changes_base(settings):
        raise DoctorError("the adapter was trained on a modified base, which is not stored")
    weights, factors, names = Tensors(), dict[str, Tensors](), set()
    # A module that was trained whole comes after its original, and takes its place.
    ordered = sorted(stored.items(), key=lambda item: ".modules_to_save." in item[0])
    for stored_name, tensor in (*ordered, *adapter.items()):
        name = _WRAPPER.sub("", stored_name)
        if found := _FACTOR.fullmatch(name):
            factors.setdefault(found[1], {})[found[2]] = tensor
            names.add(found[3])
            continue
        if "lora_" in name or "trainable_tokens" in name or not tensor.content.size:
            raise DoctorError(f"{stored_name} is no part of a plain adapter")
        name = _TRAINED_COPY.sub("", name).replace(".original_module.", ".")
        old = weights.get(name) or (None if stored_name in stored else next(iter(weights.values())))
        if old and name in weights:
            tensor = tensor._replace(lineage=tensor.lineage | old.lineage)
        weights[name] = tensor._replace(place=old.place) if old else tensor
    if not factors or len(names - {None}) > 1:
        raise DoctorError("the files hold no adapter, or several")
    if absent := [module for module in factors if f"{module}.weight" not in weights]:
        raise DoctorError(f"the base model has no {absent[0]}.weight")
    updates = {
        m: _Update.of(m, weights[f"{m}.weight"], parts, settings) for m, parts in factors.items()
    }
    if _already_added(list(updates.values())):
        raise DoctorError("the weights seem to contain the adapter's update already")
    return weights | {f"{module}.weight": update.merged() for module, update in updates.items()}


class _Update(NamedTuple):
    base: LazyTensor
    left: LazyTensor
    right: LazyTensor
    scale: float
    magnitude: LazyTensor | None
    """DoRA's length of each row."""

    @classmethod
    def of(
        cls, module: str, base: LazyTensor, parts: Tensors, settings: Mapping[str, Any]
    ) -> "_Update":
        left, right = (parts.get(half) or parts.get(f"embedding_{half}") for half in "BA")
        if not left or not right or any(t.dtype not in FLOATS for t in (base, left, right)):
            raise DoctorError(f"{module} is quantized, or one of its LoRA factors is missing")
        if any(len(tensor.shape) != 2 for tensor in (base, left, right)):
            raise DoctorError(f"{module} is no linear layer or embedding")
        rank, magnitude = right.shape[0], parts.get("magnitude_vector")
        # An embedding and GPT-2's Conv1D store their inputs as rows.
        if flipped := "embedding_A" in parts or bool(settings.get("fan_in_fan_out")):
            left, right = lazy.transpose(right), lazy.transpose(left)
        fits = (left.shape, right.shape) == ((base.shape[0], rank), (rank, base.shape[1]))
        if not fits or (magnitude and (flipped or magnitude.shape[:1] != base.shape[:1])):
            raise DoctorError(
                f"the adapter's factors do not fit {module}.weight {list(base.shape)}"
            )
        lineage = base.lineage.union(*(part.lineage for part in parts.values()))
        return cls(
            base._replace(lineage=lineage), left, right, scale_of(module, rank, settings), magnitude
        )

    def rows(self, start: int, count: int) -> tuple[Any, Any]:
        """Some rows of the base, and what the adapter adds to them."""
        added = self.left.rows(start, count).floats() @ self.right.floats() * self.scale
        return self.base.rows(start, count).floats(), added

    def merged(self) -> LazyTensor:
        def compute(start: int, count: int) -> bytes:
            values, added = self.rows(start, count)
            values += added
            if self.magnitude:
                lengths = (values * values).sum(1, keepdims=True) ** 0.5
                values *= self.magnitude.rows(start, count).floats().reshape(-1, 1) / lengths
            return lazy.encoded(values, self.base.dtype)

        return lazy.by_rows(self.base, compute)


def _already_added(updates: Sequence[_Update]) -> bool:
    """After PEFT's `merge_adapter()` the files look the same, but each weight holds its update.

    The regression of the weights on the update then has a slope near 1, where it is otherwise
    near 0. An update that is small against the weights leaves too much noise to tell.
    """
    samples = [update.rows(0, _SAMPLED_ROWS) for update in updates[:: len(updates) // 16 + 1]]
    energy = sum(float((added * added).sum()) for _, added in samples)
    if not energy:
        return False
    slope = sum(float((base * added).sum()) for base, added in samples) / energy
    noise = (
        sum(float(base.var() * (added * added).sum()) for base, added in samples) ** 0.5 / energy
    )
    return abs(slope - 1) < 0.4 and noise < 0.2


def scale_of(module: str, rank: int, settings: Mapping[str, Any]) -> float:
    patterns = dict(settings.get("alpha_pattern") or {})
    own = (alpha for key, alpha in patterns.items() if re.fullmatch(rf"(.*\.)?({key})", module))
    alpha = next(own, settings.get("lora_alpha"))
    if not isinstance(alpha, int | float) or not rank:
        raise DoctorError(f"{SETTINGS} states no lora_alpha, or the adapter is empty")
    return alpha / (math.sqrt(rank) if settings.get("use_rslora") else rank)
