"""The tool-call and reasoning parsers that a vLLM release registers."""

import re
from pathlib import Path

from load_doctor.tools.engines.abilities import ParserClasses, ParserKind

_FOLDERS = {
    "tool": ("tool_parsers", "entrypoints/openai/tool_parsers"),
    "reasoning": ("reasoning", "entrypoints/openai/reasoning_parsers"),
}
_LAZY = r'"([\w.-]+)": \(\s*"(\w+)",\s*"(\w+)"'
_DECORATED = r"@\w+\.register_module\(([^)]*)\)(?=(?:\s*@.*)*\s*class (\w+))"


def parser_classes(root: Path, kind: ParserKind) -> ParserClasses:
    for folder in _FOLDERS[kind]:
        package, found = f"vllm.{folder.replace('/', '.')}", {}
        for path in sorted((root / folder).glob("*.py"), key=lambda p: p.stem != "__init__"):
            text = re.sub(r"#.*", "", path.read_text(errors="replace"))
            if path.stem == "__init__" and (lazy := re.findall(_LAZY, text)):
                return {name: (f"{package}.{module}", cls) for name, module, cls in lazy}
            # Older releases register each class with a decorator.
            for names, cls in re.findall(_DECORATED, text):
                for name in re.findall(r'"([\w.-]+)"', names):
                    found[name] = (f"{package}.{path.stem}", cls)
        if found:
            return found
    return {}
