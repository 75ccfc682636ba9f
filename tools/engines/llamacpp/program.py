"""What an installed llama.cpp supports, read from its help text and the strings in its library."""

import mmap
import re
import subprocess
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.host.environment import PROBE_SECONDS, Environment

FLASH_ON = ("on", "enabled", "true", "1")
FLASH_OFF = ("off", "disabled", "false", "0")
HELP_COLUMN = 40
LANDMARK = b"unknown model architecture"
REACH = 8 << 20
"""How far from the landmark strings are read. A static GPU build has a gigabyte of kernels."""
_NAMES = re.compile(r"(?:-[\w.-]+(?:,\s*|\s+|$))+")
# The help text writes N for numbers of any kind, and lists only some of a switch's words.
_PARTICULARS: dict[str, dict[str, Any]] = {
    "--threads": {"type": "size"},
    "--batch-size": {"type": "size", "minimum": 1},
    "--ubatch-size": {"type": "size"},
    "--parallel": {"type": "size", "maximum": 256},
    "--ctx-size": {"type": "size", "minimum": 0},
    "--port": {"type": "size", "minimum": 0, "maximum": 65535},
    "--gpu-layers": {"type": "size", "choices": ("all", "auto")},
    "--flash-attn": {"choices": (*FLASH_ON, *FLASH_OFF, "auto", "-1")},
}
# Names in every build. Their lengths vary, because a compiler may inline short strings.
_ALWAYS_THERE = ("mpt", "dbrx", "gpt-2", "refact", "stablelm", "llama-bpe", "deepseek-coder")


def read_abilities(environment: Environment) -> Abilities:
    if environment.program is None:
        return Abilities()
    flags, retired = [], dict[str, str]()
    for entry in re.findall(r"(?m)^-(?!--).*(?:\n .*)*", _output(environment.program, "--help")):
        flag, text = _declared(entry)
        flags.append(flag)
        if advice := re.search(r"has been removed\. (.*?)(?: \(env: .*)?$", text):
            spellings = (flag.name, *flag.aliases, *filter(None, [flag.variable]))
            retired |= dict.fromkeys(spellings, advice[1])
    # The build number counts git commits, so a build from an archive reports 0 or 1.
    build = re.search(r"version: (\d{3,})", _output(environment.program, "--version"))
    return Abilities(
        version=build[1] if build else None,
        flags=flags if any(flag.name == "--model" for flag in flags) else [],
        retired=retired,
        library_words=_library_words(environment.program.resolve()),
        runs_on_cpu=True,
    )


def _output(program: Path, flag: str) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(
            [program, flag], capture_output=True, stdin=subprocess.DEVNULL, timeout=PROBE_SECONDS
        )
        return (done.stdout + done.stderr).decode(errors="replace").replace("\r\n", "\n")
    return ""


def _declared(entry: str) -> tuple[Flag, str]:
    """A flag and its description. Names that reach the column have a line to themselves."""
    first = entry.partition("\n")[0]
    usage = first if first[HELP_COLUMN - 3 : HELP_COLUMN].strip() else first[:HELP_COLUMN]
    text = " ".join(entry[len(usage) :].split())
    spelled = found[0] if (found := _NAMES.match(usage)) else usage
    names, hint = spelled.replace(",", " ").split(), usage[len(spelled) :].strip()
    main = next((name for name in names if name.startswith("--")), names[0])
    # Negations come last, each short form before its long one.
    later = names[names.index(main) + 1 :]
    split = len(list(takewhile(lambda name: not re.match("-n[a-z-]+$|--no-", name), later)))
    negations = later[split:] if not hint else []
    traits: dict[str, Any] = {"takes": "many" if re.fullmatch(r"\w+ \w+", hint) else "one"}
    if listed := re.fullmatch(r"\{([\w,]+)\}", hint) or re.search(r"values: ([\w, ]+) \(", text):
        traits["choices"] = tuple(re.findall(r"\w+", listed[1]))
    if hint in ("JSON", "SCHEMA") or "valid json object" in text:
        traits["type"] = "json"
    lists = "," if "comma-separated" in text or "comma separated" in text else ""
    if not listed and traits["takes"] == "one":
        traits["joins"] = "".join(dict.fromkeys([*re.findall(r"(?<=[\w>])[:=,]", hint), *lists]))
    traits |= _PARTICULARS.get(main, {})
    variable = re.search(r"\(env: (\w+)\)", text)
    return Flag(
        name=main,
        aliases=tuple(name for name in names if name != main and name not in negations),
        negations=tuple(negations),
        variable=variable[1] if variable else None,
        **(traits if hint else {"takes": "none"}),
    ), text


def _library_words(program: Path) -> list[str]:
    """Empty unless the library is found and keeps its names as plain strings."""
    folders = (program.parent, program.parent.parent / "lib", program.parent.parent / "lib64")
    patterns = ("libllama.so*", "libllama*.dylib", "llama.dll")
    libraries = (path for folder in folders for name in patterns for path in folder.glob(name))
    # The link without a version number comes first: older builds may lie beside it.
    for path in (program, *sorted(libraries, key=lambda library: len(library.name))):
        with (
            suppress(OSError, ValueError),
            path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            if (at := data.find(LANDMARK)) >= 0:
                backwards = data[max(0, at - REACH) : at + REACH][::-1]
                endings = set(re.findall(rb"\0([\w.-]{2,48})", backwards))
                words = sorted(ending[::-1].decode() for ending in endings)
                return words if all(holds(words, name) for name in _ALWAYS_THERE) else []
    return []


def holds(words: list[str], name: str) -> bool:
    """Whether the library may know a name. A linker stores `bert` as the end of `nomic-bert`."""
    return any(word.endswith(name) for word in words)
