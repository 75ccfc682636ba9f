"""The optional features of a launch, and the fix that goes without one."""

import re
import shlex
from collections.abc import Mapping
from functools import cache

from pydantic import BaseModel, ConfigDict, TypeAdapter

from load_doctor.knowledge.matching import engines
from load_doctor.knowledge.matching.library import read_yaml
from load_doctor.knowledge.matching.template_functions import DATA
from load_doctor.tools import units
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.engines.switches.table import TURNS_OFF
from load_doctor.tools.logs.settings import is_tuning

# These say what is served, where, and on what. Going without one is no workaround.
_ESSENTIAL = re.compile(
    r"-(?:m|hf|tp|c|ngl|dp)|--(?:model(?:-path|-id)?|tokenizer(?:-path)?|config|host|port|tp|dtype"
    r"|(?:tp|dp|ctx|tensor-parallel|data-parallel)-size|device|nnodes|node-rank|alias|download-dir"
    r"|max-model-len|context-length|gpu-memory-utilization|mem-fraction-static|max-num-\S+|seed"
    r"|trust-remote-code|chat-template\S*|n-gpu-layers|served-\S+|models-\S+|dist-\S+|master-\S+|hf-repo)"
    r"|.*(?:revision|ssl|api-key|hf-token|middleware|allowed-|-log-|log-level).*"
    # These describe the build or the platform, or only make it print more.
    r"|--(?:list-devices|version|help|verbose)|-lv|\w+_(?:TARGET_DEVICE|PRECOMPILED|DEBUG|BUILD_\w+)"
    r"|VLLM_(?:IMAGE_TAG|USAGE_SOURCE)|SGLANG_USE_(?:MLX|CPU_ENGINE)"
)
_MAIN = re.compile(
    r"--(?:enable-.*|speculative-(?:config|algorithm)|kv-transfer-config|disaggregation-mode"
    r"|(?:pp|dcp|(?:pipeline|decode-context)-parallel)-size|cpu-offload-gb"
    r"|(?:all2all|moe-a2a)-backend)"
)
_BYPASS = re.compile(r"ALLOW|INSECURE|TRUST|SKIP|CHECK|DEV_MODE|PLUGINS")
_OWN = ("VLLM", "SGL", "GGML", "OLLAMA")
_OFF = re.compile(r"0|false|off|none", re.IGNORECASE)


class Feature(BaseModel):
    """An entry of `data/features.yaml`, which explains the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    options: re.Pattern[str]
    words: str
    cost: str
    keep: str = r"(?!)"
    instead: tuple[str, ...] = ()
    """The words that turn it off, where it would stay on without its flag."""
    switch: dict[str, str] = {}
    told: str = r"(?!)"

    @property
    def spoken(self) -> str:
        """A pattern for the ways in which a reporter names it."""
        return f"{self.words}|{self.told}"

    def __hash__(self) -> int:
        return hash(self.name)


@cache
def all_features() -> list[Feature]:
    return TypeAdapter(list[Feature]).validate_python(read_yaml(DATA / "features.yaml"))


def feature_of(option: str) -> Feature | None:
    return next((f for f in all_features() if f.options.fullmatch(option)), None)


def turns_on(option: str) -> bool:
    """Whether it is its feature's own switch, as against one that tunes the feature."""
    return bool(_MAIN.fullmatch(option))


def is_essential(option: str) -> bool:
    return bool(_ESSENTIAL.fullmatch(option))


def may_apply(option: str, engine: str | None) -> bool:
    """A report is untrusted: it may not disable a check, or change what is served and to whom."""
    return not (
        _BYPASS.search(option) or is_essential(option) or engines.is_foreign(option, engine)
    )


def optional_settings(settings: Mapping[str, str]) -> dict[str, str]:
    """The flags and variables that turn something on which the launch can do without."""
    return {
        name: value
        for name, value in settings.items()
        if (name.startswith("-") or (is_tuning(name) and name.startswith(_OWN)))
        and not (is_essential(name) or TURNS_OFF.search(name) or _OFF.fullmatch(value))
        and not ((feature := feature_of(name)) and re.fullmatch(feature.keep, value, re.I))
    }


def shown(name: str, value: str) -> str:
    """As it would be typed. A long value, such as JSON, is left out."""
    if not value or len(value) > 40:
        return name
    return f"{name}{' ' if name.startswith('-') else '='}{shlex.quote(value)}"


def without(option: str, settings: Mapping[str, str], *, alone: bool = False) -> Fix:
    """Removes the option, together with the others of its feature.

    With `alone`, a feature stays on if another option turns it on.
    """
    feature = feature_of(option)
    if alone and any(n != option and turns_on(n) and feature_of(n) is feature for n in settings):
        feature = None
    names = [option, *(n for n in settings if feature and n != option and feature_of(n) is feature)]
    flags = [name for name in names if name.startswith("-")]
    variables = [name for name in names if name not in flags]
    instead = list(feature.instead) if feature and flags else []
    changes: list[Change] = [EditArgs(remove=flags, add=instead)] if flags else []
    changes += [SetEnv(name=name, value=None) for name in variables]
    steps = [f"remove {units.some(flags, 6)}"] if flags else []
    if instead:
        replaced = [flag for flag in flags if flag != instead[0]]
        steps = [
            f"write {shlex.join(instead)}"
            + f" in place of {units.some(replaced, 6)}" * bool(replaced)
        ]
    steps += [f"unset {units.some(variables, 6)}"] if variables else []
    action = " and ".join(steps)
    effect = f", to run without {feature.name}. {feature.cost}" if feature else "."
    summary = f"{action[0].upper()}{action[1:]}{effect}"
    return Fix(kind="args" if flags else "env", safety="tradeoff", summary=summary, changes=changes)


def setting(name: str, value: str, summary: str) -> Fix:
    """Adds a flag or sets a variable. `summary` has `{}` where the setting goes."""
    is_flag = name.startswith("-")
    change = (
        EditArgs(add=[name, *filter(None, [value])]) if is_flag else SetEnv(name=name, value=value)
    )
    return Fix(
        kind="args" if is_flag else "env",
        safety="tradeoff",
        summary=summary.replace("{}", shown(name, value)),
        command=("" if is_flag else "export ") + shown(name, value),
        changes=[change],
    )
