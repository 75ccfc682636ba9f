"""A Modelfile as a command, so that the rules and operators for flags apply to it.

`FROM x` is `--FROM x`, and `PARAMETER num_ctx 8` is `--num_ctx 8`. Where a line may be repeated,
the second is `--stop.2`.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.successors import Successor, borrowed, dropped
from load_doctor.tools.engines.syntax import Spellings, Syntax

REPEATED = ("--FROM", "--stop", "--MESSAGE", "--LICENSE")
INSTRUCTIONS = "FROM ADAPTER TEMPLATE SYSTEM MESSAGE LICENSE RENDERER PARSER REQUIRES DRAFT"
_WHOLE = (
    "num_ctx num_batch num_gpu main_gpu num_thread num_keep num_predict seed top_k repeat_last_n"
)
_REAL = "temperature top_p min_p typical_p repeat_penalty presence_penalty frequency_penalty"
_DEPRECATED = "penalize_newline low_vram f16_kv logits_all vocab_only use_mlock mirostat"
_TRUTH = ("true", "false", "True", "False", "TRUE", "FALSE", "1", "0", "t", "f", "T", "F")
FLAGS = [
    *(Flag(name=f"--{name}") for name in f"{INSTRUCTIONS} stop {_DEPRECATED}".split()),
    *(Flag(name=f"--{name}") for name in ("mirostat_tau", "mirostat_eta")),
    *(Flag(name=f"--{name}", type="int") for name in _WHOLE.split()),
    *(Flag(name=f"--{name}", type="float") for name in _REAL.split()),
    Flag(name="--use_mmap", choices=_TRUTH),
]
_BORROWED = {
    "num_ctx": ("llama.cpp", "n_ctx ctx_size context_length"),
    "num_gpu": ("llama.cpp", "n_gpu_layers gpu_layers"),
    "num_thread": ("llama.cpp", "threads n_threads"),
    "num_predict": ("Transformers", "max_new_tokens max_tokens"),
    "repeat_penalty": ("Transformers", "repetition_penalty"),
}


class ModelfileSyntax(Syntax):
    abbreviates = False
    launcher = ("ollama", "create", "--FROM")
    spellings: ClassVar[Spellings] = {"model": ("--FROM",), "context": ("--num_ctx",)}
    successors: ClassVar[Mapping[str, Successor]] = {
        **dropped("it was removed", "--tfs_z", "--num_gqa", "--numa"),
        **{
            f"--{name}": borrowed(origin, f"--{own} {{}}")
            for own, (origin, names) in _BORROWED.items()
            for name in names.split()
        },
    }

    def find(self, argv: Sequence[str]) -> tuple[int, int] | None:
        is_ollama = len(argv) > 2 and Path(argv[0]).name == "ollama"
        return (0, 2) if is_ollama and any(word.startswith("--FROM") for word in argv) else None

    def normalize(self, flag: str) -> str:
        return "--ADAPTER" if flag == "--lora" else flag

    def size(self, text: str) -> int | None:
        return int(text) if re.fullmatch(r"[-+]?[0-9]{1,18}", text) else None


def keyword(flag: str) -> str:
    name = ModelfileSyntax().normalize(flag).lstrip("-").partition(".")[0]
    return name if name.isupper() else f"PARAMETER {name}"


def quoted(value: str, like: str = "") -> str:
    if "\n" in value or value != value.strip() or value[:1] == '"' or like[:3] == '"""':
        return f'"""{value}"""'
    return f'"{value}"' if like[:1] == '"' or not value else value


def instruction(words: Sequence[str]) -> str:
    """The line for a flag and its value."""
    flag, value = words if len(words) == 2 else words[0].partition("=")[::2]
    if flag.startswith("--MESSAGE"):
        role, _, value = value.partition(" ")
        return f"MESSAGE {role} {quoted(value)}"
    return f"{keyword(flag)} {quoted(value)}"


def reworded(text: str) -> str:
    """A message about flags, in a Modelfile's terms."""
    text = text.replace("has no flag", "has no").replace(
        "llama.cpp", "Ollama", text.startswith("llama.cpp")
    )
    return re.sub(
        r"(?<![\w-])--[A-Za-z]\w*(\.\d+)?(?![\w-])", lambda found: keyword(found[0]), text
    )
