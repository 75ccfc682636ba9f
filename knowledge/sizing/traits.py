"""Temporary: the old names of what now lives in tools/engines."""

from load_doctor.tools.engines import versions
from load_doctor.tools.engines.traits import Traits as Traits
from load_doctor.tools.engines.versions import release as release
from load_doctor.tools.facts import Facts


def since(facts: Facts, first: str) -> bool:
    return versions.since(facts.version, first)


def traits_of(facts: Facts) -> Traits | None:
    return facts.engine.resources.traits(facts.call, facts.version, facts.device, facts.environment)
