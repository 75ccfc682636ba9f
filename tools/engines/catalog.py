"""The engines that the doctor knows, and which of them a command starts."""

import importlib
import os
import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from load_doctor.tools import engines
from load_doctor.tools.cached import cached, edition
from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.base import Engine
from load_doctor.tools.engines.profile import Profile
from load_doctor.tools.host.environment import Environment


@cache
def _packages() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(engines.__path__) if module.ispkg)


def _profiles(packages: Iterable[str]) -> Iterator[Profile]:
    modules = (importlib.import_module(f"{engines.__name__}.{name}") for name in packages)
    return (module.ENGINE for module in modules if hasattr(module, "ENGINE"))


@cache
def all_profiles() -> tuple[Profile, ...]:
    """Every engine, including those whose logs are only explained."""
    return tuple(_profiles(_packages()))


def all_engines() -> tuple[Engine, ...]:
    return tuple(profile for profile in all_profiles() if isinstance(profile, Engine))


def profile_named(name: str | None) -> Profile | None:
    return next((profile for profile in all_profiles() if profile.name == name), None)


def engine_of(command: Command) -> Engine | None:
    """An engine that the first words name is asked first, which saves importing the others."""
    start = " ".join(command.argv[:3])
    asked = _profiles(sorted(_packages(), key=lambda name: name not in start))
    return next((e for e in asked if isinstance(e, Engine) and e.syntax.find(command.argv)), None)


def abilities_of(engine: Engine, environment: Environment) -> Abilities:
    """Cached, since parsing an engine's source takes longer than all the rest of a check."""
    if not environment.has(engine.package):
        return Abilities()
    walked = os.walk(Path(engines.__file__).parent)
    readers = sorted(
        f"{at}/{name}" for at, _, names in walked for name in names if name.endswith(".py")
    )
    key = (engine.name, environment.fingerprint(engine.package), [*map(edition, readers)])
    read = partial(engine.read_abilities, environment)
    return cached("abilities", key, Abilities, read, lambda found: found.flags)
