"""Fills the gaps of a partly read launch, so that no rule takes them for mistakes."""

from dataclasses import replace

from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.base import Engine
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.launchers.launch import UNNAMED, Launch, Site
from load_doctor.tools.launchers.syntax.words import Word
from load_doctor.tools.releases.history import history


def completed(launch: Launch, engine: Engine) -> Launch:
    call = Invocation(engine, Abilities(), Command(argv=launch.argv))
    words, releases = list(launch.words[: call.start]), history(engine.package)
    if not call.argument("model") and not any("-hf" in word for word in launch.argv):
        # Some releases refuse the flag after `vllm serve`.
        positional = tuple(word.value for word in words) == engine.syntax.launcher
        words += [] if positional else [Word(engine.syntax.spellings["model"][0])]
        words.append(Word(UNNAMED, unknown="the model"))
    for argument in call.arguments:
        known = releases.having("flags", argument.name.partition(".")[0])
        # A server that embeds the engine has flags of its own.
        if known or not (launch.embeds and argument.typed and engine.package):
            words += launch.words[argument.start : argument.end]
    # Its folder and its machine are not known, so nothing on this one speaks against it.
    return replace(launch, words=tuple(words), site=launch.site or Site("job"), editable=False)
