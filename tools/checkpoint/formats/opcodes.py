"""Reads what a pickle would build, as plain data. Nothing is imported and nothing is called."""

import pickletools
from dataclasses import dataclass, field
from typing import IO, Any

MAX_OPERATIONS = 1_000_000
"""A tensor takes about 35."""
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_LITERALS = ("INT", "LONG", "FLOAT", "UNICODE", "STRING", "BYTE")


class Unsupported(Exception):
    """The pickle may be valid, but it is not a plain state dict."""


@dataclass(frozen=True)
class Global:
    name: str
    """With its module, as in `torch.FloatStorage`."""


@dataclass(frozen=True, eq=False)
class Persistent:
    id: Any


@dataclass(eq=False)
class Call:
    function: Any
    arguments: Any
    items: dict[Any, Any] = field(default_factory=dict)
    """What was assigned to the result, as to an OrderedDict."""
    state: Any = None
    """What `__setstate__` would be given: usually the attributes."""


def trace(stream: IO[bytes], most: int = MAX_OPERATIONS) -> Any:
    """The next pickle in the stream. Raises ValueError if it is no valid pickle."""
    machine = _Machine()
    try:
        for count, (opcode, argument, _) in enumerate(pickletools.genops(stream)):
            if count > most:
                raise Unsupported
            machine.step(opcode.name, argument)
        return machine.stack.pop()
    except (LookupError, AttributeError, TypeError, OverflowError) as error:
        raise ValueError("its operations do not fit together") from error


@dataclass
class _Machine:
    stack: list[Any] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)
    memo: dict[int, Any] = field(default_factory=dict)

    def step(self, name: str, argument: Any) -> None:
        match name:
            case "PROTO" | "FRAME" | "STOP":
                pass
            case "MARK":
                self.marks.append(len(self.stack))
            case "PUT" | "BINPUT" | "LONG_BINPUT":
                self.memo[argument] = self.stack[-1]
            case "MEMOIZE":
                self.memo[len(self.memo)] = self.stack[-1]
            case "BUILD":
                state = self.stack.pop()
                if isinstance(self.stack[-1], Call):
                    self.stack[-1].state = state
            case "APPEND" | "APPENDS" | "ADDITEMS":
                values = self._take(1 if name == "APPEND" else None)
                if isinstance(self.stack[-1], list):
                    self.stack[-1].extend(values)
            case "SETITEM" | "SETITEMS":
                self._assign(self._take(2 if name == "SETITEM" else None))
            case _:
                self.stack.append(self._value(name, argument))

    def _value(self, name: str, argument: Any) -> Any:
        match name:
            case "GET" | "BINGET" | "LONG_BINGET":
                return self.memo[argument]
            case "EMPTY_DICT":
                return {}
            case "EMPTY_LIST" | "EMPTY_SET":
                return []
            case "FROZENSET":
                return self._take(None)
            case "TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
                return tuple(self._take(int(name[5]) if name[5:] else None))
            case "GLOBAL":
                return Global(argument.replace(" ", "."))
            case "STACK_GLOBAL":
                return Global(".".join(part[:200] for part in self._take(2)))
            case "REDUCE" | "NEWOBJ":
                return Call(*self._take(2))
            case "NEWOBJ_EX":
                return Call(*self._take(3)[:2])
            case "BINPERSID":
                return Persistent(self.stack.pop())
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if any(literal in name for literal in _LITERALS):
            return argument
        raise Unsupported

    def _take(self, count: int | None) -> list[Any]:
        """The top `count` values, or all since the last mark."""
        start = self.marks.pop() if count is None else len(self.stack) - count
        if start < 0:
            raise IndexError(start)
        values, self.stack[start:] = self.stack[start:], []
        return values

    def _assign(self, pairs: list[Any]) -> None:
        # Hashing a nested tuple or a huge number can be made to take for ever.
        keys = (
            k if type(k) in (str, Call) or (type(k) is int and abs(k) < 1 << 60) else object()
            for k in pairs[::2]
        )
        target = self.stack[-1]
        items = target.items if isinstance(target, Call) else target
        items.update(zip(keys, pairs[1::2], strict=True))
