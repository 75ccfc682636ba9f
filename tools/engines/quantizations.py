"""What each quantization method needs of a GPU, read from vLLM's or SGLang's config classes."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from load_doctor.tools.engines import source
from load_doctor.tools.engines.abilities import Needs

_CLASS = r"(?ms)^class (\w+)\(\s*(\w+)(.*?)(?=^class |^def |\Z)"
_DTYPES = {"half": "float16", "float": "float32"}
_OTHER_DEVICE = re.compile(r"is_(npu|cpu|hip|xpu|mps|musa)")


def read_needs(folder: Path) -> dict[str, Needs]:
    """By method. One whose class lies in another package is left out."""
    texts = (source.text(path) for path in sorted(folder.rglob("*.py")))
    classes = {
        name: (base, body) for text in texts for name, base, body in re.findall(_CLASS, text)
    }

    def returned(name: str, method: str) -> str:
        """The last `return` of a method, which is the one for CUDA."""
        for _ in range(5):
            name, body = classes.get(name, ("", ""))
            if defined := re.search(rf"(?ms)^    def {method}\(.*?(?=^    (?:def|@)|\Z)", body):
                _, returns, code = re.sub(r"#.*", "", defined[0]).rpartition(" return ")
                return code.rpartition(" else ")[2].strip() if returns else ""
        return ""

    needs: dict[str, Needs] = {}
    for method, name in _registered(source.parsed(folder / "__init__.py")):
        capability = returned(name, "get_min_capability")
        listed = re.findall(r"torch\.(\w+)", returned(name, "get_supported_act_dtypes"))
        dtypes = tuple(sorted({_DTYPES.get(dtype, dtype) for dtype in listed}))
        if dtypes:
            needs.setdefault(
                method, Needs(int(capability) if capability.isdecimal() else 0, dtypes)
            )
    return needs


def _registered(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each method with the name of its class, in source order."""
    if isinstance(node, ast.If):
        test = ast.unparse(node.test)
        if _OTHER_DEVICE.search(test) and "cuda" not in test:
            return
    if isinstance(node, ast.AnnAssign | ast.Assign) and ast.unparse(node).startswith("CPU_"):
        return
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant) and isinstance(value, ast.Name):
                yield str(key.value), value.id
    for child in ast.iter_child_nodes(node):
        yield from _registered(child)
