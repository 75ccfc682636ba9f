"""What changes silently between releases: variables that are no longer read, and defaults."""

from collections.abc import Iterator

from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.facts import Facts

STAGE = Stage.SILENT
CODES = {
    "variable-ignored": "This release does not read an environment variable that another one does.",
    "defaults-changed": "Flags that the command leaves out have other defaults in this release.",
}


def check(facts: Facts) -> Iterator[Finding]:
    if facts.version and facts.abilities.variables:
        yield from _ignored_variables(facts)
    if facts.upgrading_from:
        yield from _changed_defaults(facts, facts.upgrading_from)


def _ignored_variables(facts: Facts) -> Iterator[Finding]:
    """A name that no release reads may be a plugin's or a script's, so it is left alone."""
    abilities, prefix = facts.abilities, facts.engine.variable_prefix or ""
    for name in facts.own_variables:
        if not name.startswith(prefix) or name in abilities.variables or name in abilities.retired:
            continue
        if last := facts.releases.last_with("variables", name, facts.version):
            when = f"{last} was the last release that read it"
        elif first := facts.releases.first_with("variables", name, facts.version):
            when = f"it was added in {first}"
        else:
            continue
        yield finding(
            "variable-ignored",
            "arguments",
            f"{facts.engine.title} {facts.version} ignores {name}: {when}",
            [f"environment: {name} is set"],
            [advice("env", f"Remove {name}, and check that you do not rely on its effect")],
            severity="warning",
            confidence="likely" if abilities.plugins else "proven",
        )


def _changed_defaults(facts: Facts, before: Abilities) -> Iterator[Finding]:
    changed = {
        flag.name: (old.default, flag.default)
        for flag in facts.abilities.flags
        if (old := before.spellings.get(flag.name))
        and old.name == flag.name
        and None not in (old.default, flag.default)
        and old.default != flag.default
        and not facts.call.named(flag.name)
        and flag.name not in facts.engine.syntax.spellings["model"]
    }
    if changed:
        releases = f"{facts.engine.title} {before.version} and {facts.version}"
        yield finding(
            "defaults-changed",
            "arguments",
            f"The default of {units.some(list(changed))} differs between {releases}",
            [f"{flag}: {old} becomes {new}" for flag, (old, new) in changed.items()],
            [advice("args", "To keep a value that you rely on, give its flag in the command")],
            severity="warning",
        )
