"""The tool-call and reasoning parsers that an SGLang release registers."""

import re
from pathlib import Path

from load_doctor.tools.engines.abilities import ParserClasses, ParserKind

_TABLES = {
    "tool": ("ToolCallParserEnum", "function_call/function_call_parser", "function_call_parser"),
    "reasoning": ("DetectorMap", "parser/reasoning_parser", "reasoning_parser"),
}


def parser_classes(root: Path, kind: ParserKind) -> ParserClasses:
    table, *modules = _TABLES[kind]
    for module in modules:
        path = root / f"srt/{module}.py"
        text = path.read_text(errors="replace") if path.is_file() else ""
        if body := re.search(rf"\b{table}\b[^=\n]*= \{{([^}}]*)\}}", text):
            dotted = f"sglang.srt.{module.replace('/', '.')}"
            return {name: (dotted, cls) for name, cls in re.findall(r'"([\w.-]+)": (\w+)', body[1])}
    return {}
