"""Rewording a case's advice, which is written for vLLM, for the engine in the report."""

import re

from load_doctor.tools.engines.catalog import all_profiles, profile_named

_WRITTEN_FOR = "vllm"
_RESPELLED = ("tp", "pp", "context", "memory_fraction", "dtype", "quantization", "max_seqs")


def name(engine: str | None) -> str:
    profile = profile_named(engine)
    return profile.title if profile else "the engine (vLLM, SGLang or llama.cpp)"


def subject(engine: str | None) -> str:
    """The name at the start of a sentence."""
    return name(engine) if profile_named(engine) else "The engine"


def package(engine: str | None) -> str | None:
    """None for an engine that pip does not install: its name on PyPI may be someone else's."""
    profile = profile_named(engine)
    return profile.package if profile else None


def flag(engine: str | None, role: str) -> str:
    profiles = filter(None, map(profile_named, (engine, _WRITTEN_FOR)))
    return next(filter(None, (profile.option(role) for profile in profiles)))


def respelled(text: str, engine: str | None) -> str:
    """With this engine's flags for vLLM's, unless the text already gives both."""
    for role in (*_RESPELLED, "kv_dtype", "eager"):
        if (own := flag(engine, role)) not in text:
            text = re.sub(rf"{flag(None, role)}(?![\w-])", own, text)
    return text


def is_foreign(variable: str, engine: str | None) -> bool:
    """Whether only another engine reads this environment variable."""
    others = (profile.variable_prefix for profile in all_profiles() if profile.name != engine)
    return engine is not None and variable.startswith(tuple(filter(None, others)))
