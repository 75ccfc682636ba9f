"""Operators that choose the tool-call or reasoning parser for a model."""

from load_doctor.knowledge.models.parser_fit import ParserFit
from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.operators.values import nearest_choice
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.engines.abilities import ParserKind
from load_doctor.tools.engines.extras import PARSER_FLAGS
from load_doctor.tools.facts import Facts


@operator
def choose_parser(facts: Facts, kind: ParserKind) -> list[Fix]:
    """Name the `tool` or `reasoning` parser that reads what the chat template writes."""
    fit, flag = ParserFit(facts, kind), PARSER_FLAGS[kind]
    markers = f"; the template writes {units.some(sorted(fit.written))}" * bool(fit.written)
    names = dict.fromkeys([*_meant(fit), *fit.best[:2]])
    # vLLM also takes the reasoning parser inside another flag's JSON, which this one overrides.
    return [
        edit_args(f"Write {flag} {name}{markers}", add=[flag, name])
        for name in names
        if name != fit.chosen
    ]


def _meant(fit: ParserFit) -> list[str]:
    """For a name that the engine lacks: another spelling of it, unless that one does not fit."""
    if not fit.chosen or fit.chosen in fit.registered:
        return []

    def bare(name: str) -> str:
        return "".join(filter(str.isalnum, name.lower()))

    typed = bare(fit.chosen)
    same = [name for name in fit.registered if bare(name) == typed]
    close = list(filter(None, [nearest_choice(fit.chosen, fit.registered)]))
    related = [n for n in fit.registered if bare(n).startswith(typed) or typed.startswith(bare(n))]
    fitting = [name for name in related if name in fit.best]
    names = [*same, *fitting, *close, *(related if len(related) == 1 else ())]
    return [name for name in names if not fit.is_misfit(name)][:1]


def without_parser(facts: Facts, kind: ParserKind) -> list[Fix]:
    """The last resort. The policy makes the user approve it as a loss."""
    switch = facts.engine.extras.tool_switch if kind == "tool" else None
    used = [
        a.typed for flag in (PARSER_FLAGS[kind], switch) if flag and (a := facts.call.named(flag))
    ]
    lost = "tool calls" if kind == "tool" else "separating the reasoning from the answer"
    return [edit_args(f"Serve without {lost}", used, safety="tradeoff")] if used else []
