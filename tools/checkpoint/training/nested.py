"""The model's state dict inside a larger save, beside the optimizer and the like."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from load_doctor.tools.checkpoint.formats.opcodes import Call, Global, Unsupported
from load_doctor.tools.checkpoint.formats.pickle import Saved
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.domain.errors import DoctorError

_T = TypeVar("_T")
KeyPath = tuple[str, ...]
_NOT_THE_MODEL = re.compile(
    r"(?i)(.*_)?(optim\w*|opt|ema|(lr_)?scheduler\w*|rng|random|(grad_)?scaler|callbacks|loops"
    r"|dataloader|train_state|hyper_parameters|ref|reference|teacher|critic|frozen_param)(_.*)?"
)
_THE_MODEL = re.compile(
    r"state_dict|(model|module|net|network)(_state(_dict)?)?|weights|params|app"
)
_DEPTH, _MOST = 12, 2_000_000


def items_of(value: Any) -> Mapping[Any, Any]:
    """Of a dict or an OrderedDict."""
    return value.items if isinstance(value, Call) else value if isinstance(value, dict) else {}


def attributes_of(value: Any) -> Mapping[str, Any]:
    """Of an object. One with slots is pickled with a pair of dicts."""
    state = value.state if isinstance(value, Call) else None
    parts = state if isinstance(state, tuple) else (state,)
    return {key: item for part in parts if isinstance(part, dict) for key, item in part.items()}


def size_of(value: Any) -> tuple[int, ...]:
    """Of a torch.Size or a tuple."""
    return tuple(map(int, value.arguments[0] if isinstance(value, Call) else value))


def leaves(root: Any) -> Iterator[tuple[KeyPath, Any]]:
    """A pickle can refer to one dict many times over, so the walk is bounded."""
    pending: list[tuple[KeyPath, Any]] = [((), root)]
    for _ in range(_MOST):
        if not pending:
            return
        path, value = pending.pop()
        if (items := items_of(value)) and len(path) < _DEPTH:
            pending += [((*path, k), v) for k, v in reversed(list(items.items())) if type(k) is str]
        elif path:
            yield path, value
    raise Unsupported


def model_in(found: Mapping[KeyPath, _T]) -> dict[str, _T]:
    """The model's own among the tensors of a save, under the names that it gave them."""
    kept = {p: t for p, t in found.items() if not any(map(_NOT_THE_MODEL.fullmatch, p[:-1]))}
    while True:
        sections = {path[0] for path in kept if len(path) > 1}
        # A dotted key belongs to a state dict, so the keys above it are no module names.
        wrapped = {p[0] for p in kept if len(p) > 1 and any("." in key for key in p[1:])}
        chosen = wrapped or {
            key for key in sections if _THE_MODEL.fullmatch(key) and len(sections) == 1
        }
        if len(chosen) > 1:
            chosen = set(filter(_THE_MODEL.fullmatch, chosen))
            if len(chosen) != 1:
                raise DoctorError(f"it holds several state dicts: {', '.join(sorted(wrapped))}")
        if not chosen:
            return {".".join(path): tensor for path, tensor in kept.items()}
        kept = {path[1:]: tensor for path, tensor in kept.items() if path[0] in chosen and path[1:]}


def state_dict(saved: Saved) -> dict[str, LazyTensor]:
    """Raises `Unsupported` if a tensor of the model is of a special class, as torchao's are."""
    found = {path: value for path, value in leaves(saved.root) if _is_tensor(value)}
    return {name: saved.tensor(value) for name, value in model_in(found).items()}


def _is_tensor(value: Any) -> bool:
    function = value.function if isinstance(value, Call) else None
    return isinstance(function, Global) and "._rebuild_" in function.name
