"""Torch modes under which a model takes no memory, and loading it only records what is copied."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes
from torch.utils._pytree import tree_map_only

SMALL = 4096
"""Constants up to this size keep their values: models compute head and expert maps from them."""
_CONSTANTS = ("arange", "linspace", "logspace", "full", "scalar_tensor", "eye")
_META = torch.device("meta")


def tensors_in(values: Any) -> Iterator[Any]:
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from tensors_in(value)


class Weightless(TorchDispatchMode):
    """Allocates on the meta device, whatever device is asked for, and skips writes to it."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func.is_view or torch.Tag.inplace_view in func.tags:
            return func(*args, **kwargs)
        name = func.overloadpacket.__name__
        inputs = list(tensors_in((*args, *kwargs.values())))
        if "device" in kwargs and (not inputs or name.startswith("new_")):
            return self._create(func, name, args, kwargs)
        if not any(tensor.is_meta for tensor in inputs):
            return self.on_values(func, name, inputs, args, kwargs)
        return self.on_meta(func, name, inputs, args, kwargs)

    def _create(self, func: Any, name: str, args: Any, kwargs: Any) -> Any:
        shell = func(*args, **kwargs | {"device": _META, "pin_memory": False})
        indices = name in ("zeros", "ones") and not shell.is_floating_point()
        if (name in _CONSTANTS or indices) and shell.numel() <= SMALL:
            return func(*args, **kwargs | {"pin_memory": False})
        return shell

    def on_values(self, func: Any, name: str, inputs: list[Any], args: Any, kwargs: Any) -> Any:
        return func(*args, **kwargs)

    def on_meta(self, func: Any, name: str, inputs: list[Any], args: Any, kwargs: Any) -> Any:
        if name == "copy_":
            _check_broadcast(args[1].shape, args[0].shape)
        if name.endswith("_") and func.namespace == "aten":
            return args[0]
        if not all(tensor.is_meta for tensor in inputs):
            args, kwargs = tree_map_only(torch.Tensor, lambda t: t.to(_META), (args, kwargs))
        if "device" in kwargs:
            kwargs = kwargs | {"device": _META, "pin_memory": False}
        return func(*args, **kwargs)


class ShapeMismatch(RuntimeError):
    """What `copy_` raises for real tensors."""


def _check_broadcast(source: tuple[int, ...], target: tuple[int, ...]) -> None:
    pairs = zip(reversed(source), reversed(target), strict=False)
    if len(source) > len(target) or any(ours not in (1, theirs) for ours, theirs in pairs):
        raise ShapeMismatch(f"a tensor of shape {list(source)} does not fit {list(target)}")


class NoGpu(TorchFunctionMode):
    """Replaces GPU devices in calls. Torch would start CUDA before `Weightless` sees them."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func in (torch.Tensor.cuda, torch.Tensor.pin_memory):
            return args[0]
        if func is torch.Tensor.to:
            args = [_on_cpu(value) for value in args]
        if "device" in kwargs:
            kwargs = kwargs | {"device": _on_cpu(kwargs["device"])}
        return func(*args, **kwargs)


def _on_cpu(value: Any) -> Any:
    named = isinstance(value, str | torch.device) and not str(value).startswith("meta")
    return "cpu" if named or type(value) is int else value


def real_tensors() -> Any:
    """A context for small tables whose values are needed, in which `Weightless` is suspended."""
    return _disable_current_modes()


@contextmanager
def applied(mode: Weightless, uses_gpu: bool) -> Iterator[None]:
    with ExitStack() as stack:
        for context in (torch.no_grad(), mode, *([NoGpu()] if uses_gpu else [])):
            stack.enter_context(context)
        yield
