"""A tool-call or reasoning parser that is absent, unknown to the engine, or for another format."""

from collections.abc import Iterator

from load_doctor.knowledge.models.parser_fit import ParserFit
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.operators.parsers import choose_parser, without_parser
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import symptom
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.engines.extras import PARSER_FLAGS
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import REASONING, TOOLS

# After the template is restored, since the choice of a parser depends on it.
STAGE = Stage.NAMES
CODES = {
    "parser-unknown": "The engine has no tool-call or reasoning parser of that name.",
    "parser-unused": "A tool-call parser is named, and tool calls are not switched on.",
    "parser-misfit": "The parser reads another format than the model writes.",
    "template-without-tools": "Tool calls are switched on, and the chat template ignores tools.",
}


def _fits(facts: Facts) -> Iterator[ParserFit]:
    for kind, flag in PARSER_FLAGS.items():
        fit = ParserFit(facts, kind)
        wanted = fit.chosen or (kind == "tool" and facts.service.tool_calls)
        if wanted and (flag in facts.abilities.spellings or not facts.abilities.flags):
            yield from () if facts.engine.loader.uses_ggml else [fit]


def _has_plugin(fit: ParserFit) -> bool:
    return bool(fit.facts.abilities.plugins or fit.facts.call.named(f"--{fit.kind}-parser-plugin"))


def _fixes(fit: ParserFit) -> list[Fix]:
    listed = units.some(fit.registered, 6) or "the engine's list"
    by_hand = advice("args", f"Name the parser for this model's format, from {listed}")
    return [
        *(choose_parser(fit.facts, fit.kind) or [by_hand]),
        *without_parser(fit.facts, fit.kind),
    ]


def check(facts: Facts) -> Iterator[Finding]:
    for fit in _fits(facts):
        name, flag, switch = fit.chosen, PARSER_FLAGS[fit.kind], facts.engine.extras.tool_switch
        shown = [f"command: {flag} {name}"]
        if name is None:
            cause = f"{switch} needs {flag}"
            yield finding("flags-conflict", "arguments", cause, fixes=_fixes(fit))
        elif fit.kind == "tool" and switch and not facts.service.tool_calls:
            cause = f'Without {switch}, {flag} is unused and tool_choice "auto" is refused'
            fix = edit_args(f"Add {switch}", add=[switch])
            yield finding("parser-unused", "arguments", cause, shown, [fix], severity="warning")
        elif name in fit.registered:
            yield from _misfit(fit, name, shown)
        elif (
            fit.registered and name != facts.engine.extras.automatic_parser and not _has_plugin(fit)
        ):
            cause = f"{facts.engine.title} {facts.version} has no {fit.kind} parser {name!r}"
            yield finding("parser-unknown", "arguments", cause, shown, _fixes(fit))


def _misfit(fit: ParserFit, name: str, shown: list[str]) -> Iterator[Finding]:
    facts, template = fit.facts, fit.facts.companions.template
    failed = symptom(facts) == (TOOLS if fit.kind == "tool" else REASONING)
    if lacking := fit.lacking(name):
        cause = (
            f"The {fit.kind} parser {name} needs {units.some(lacking)}, which the tokenizer lacks"
        )
        yield finding("parser-misfit", "arguments", cause, shown, _fixes(fit))
    elif fit.is_misfit(name) or (failed and (set(fit.best) - {name} or fit.kind == "reasoning")):
        own = units.some(fit.formats[name].markers) if name in fit.formats else ""
        written = units.some(sorted(fit.written)) or "no marker"
        yield finding(
            "parser-misfit",
            "arguments",
            f"The {fit.kind} parser {name} does not read the format that this model writes",
            [f"chat template: writes {written}", f"{name}: looks for {own or 'no marker'}"],
            _fixes(fit) if failed else choose_parser(facts, fit.kind),
            confidence="likely",
            severity="error" if failed else "warning",
        )
    elif fit.kind == "tool" and template and "tools" not in template.text + template.for_tools:
        cause = "The chat template ignores tools, so the model is never told of them"
        fix = advice("args", "Give a template that renders `tools` with --chat-template")
        evidence = [f"{template.where}: no use of `tools`"]
        yield finding(
            "template-without-tools", "tokenizer", cause, evidence, [fix], severity="warning"
        )


def coverage(facts: Facts) -> Iterator[Coverage]:
    for fit in _fits(facts):
        name, why = fit.chosen or "", ""
        if name == facts.engine.extras.automatic_parser:
            why = "the engine chooses it at the start"
        elif not fit.registered or (name not in fit.registered and _has_plugin(fit)):
            why = (
                "it may come from a plugin" if fit.registered else "the engine's list is not known"
            )
        elif name in fit.registered and (fit.score(name) is None or not (fit.written or fit.best)):
            why = "the name is valid, and no marker shows whether it fits the model"
        yield Coverage(aspect=f"{fit.kind} parser", checked=not why, why=why)
