"""The options that may be behind a failure, each with the smallest change that avoids it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from load_doctor.knowledge.matching import engines, releases
from load_doctor.knowledge.matching.reasoning.components import component_suspects
from load_doctor.knowledge.matching.reasoning.features import (
    Feature,
    all_features,
    feature_of,
    optional_settings,
    setting,
    shown,
    turns_on,
    without,
)
from load_doctor.knowledge.matching.reasoning.mentions import (
    blamed_switches,
    features_told,
    is_own,
    is_ruled_out,
    known_to_work,
    mention_of,
    quoted,
    versions_that_work,
)
from load_doctor.knowledge.matching.reasoning.places import Place, places_of, words
from load_doctor.knowledge.matching.reasoning.suspect import (
    BLAMED,
    CONFIRMED,
    INDICATED,
    TURNED_ON,
    Suspect,
)
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.switches.table import TURNS_OFF, Switches, switches_of
from load_doctor.tools.logs.observations import observations
from load_doctor.tools.logs.prose import settings_used
from load_doctor.tools.logs.settings import shows_whole_launch
from load_doctor.tools.logs.wordings import TITLE

_FEATURE_WAS_RUNNING = 0.45
"""The least weight of a known feature whose module is anywhere in the traceback."""
_NAMED = 0.1
"""The weight of a setting that only the reporter's sentences show."""
_NOT_CHOSEN = 0.7
"""The factor for what the engine turned on by itself."""

_FILLER = {
    *words(
        "enable disable use no skip config size backend algorithm mode vllm sglang sgl gb jit opt"
    )
}
_COMMON = {
    *words(
        "model cache kv token max min num load worker engine gpu cpu cuda torch block page type"
    ),
    *words("tokenizer runner executor distributed parallel scheduler layer weights path format v1"),
    *words("log stats request server api config format batch memory task forward rocm moe linear"),
}
_NAMED_AFTER_MODELS = re.compile(r"parser|tokenizer|template|dtype|quantization|overrides|kwargs")
_PORTABLE = (
    "triton",
    "triton_attn",
    "pytorch",
    "torch_sdpa",
    "sdpa",
    "marlin",
    "cutlass",
    "outlines",
)
_SPARSE = {*words("sparse dsa nsa")}
"""No portable backend can run a model with sparse attention."""
_GRAPHS = re.compile(r"cuda.?graph|capture_model|_dynamo\.(?!eval)|_inductor|\.compilation\.", re.I)
_NO_WORKAROUND = re.compile(r"skip_tok|log|check|sliding|usage|health|hf_token|_is_", re.IGNORECASE)
_FOUR_BIT = re.compile(r"fp4|awq|gptq|int4|w4a", re.IGNORECASE)


def suspects_of(report: Report) -> list[Suspect]:
    """Best first: what the traceback and the message point to, then the launch's other features."""
    switches, places = switches_of(report.engine, report.version), places_of(report)
    told = optional_settings(_told(report))
    settings = told | optional_settings(report.settings)
    if not shows_whole_launch(report.command, report.text):
        settings = _assumed(report, places) | settings
    found = [
        *(s for name in settings for s in _chosen(name, settings, report, switches, places)),
        *(Suspect(name, _subject(name, told[name]), _NAMED, without(name, told)) for name in told),
        *blamed_switches(report),
        *features_told(report),
        *known_to_work(report),
        *versions_that_work(report),
        *component_suspects(report, places),
        *on_by_default(report, places),
        *_backends(report, switches, places),
    ]
    best: dict[object, Suspect] = {}
    for suspect in sorted(
        found, key=lambda suspect: (-suspect.weight, not turns_on(suspect.option))
    ):
        feature = feature_of(suspect.option.replace("--no-enable-", "--enable-"))
        key = feature.name if feature else suspect.option
        best[key] = _joined(best[key], suspect) if key in best else suspect
    return list(best.values())


def _joined(first: Suspect, other: Suspect) -> Suspect:
    """Two signs of one feature. Dropping a chosen kernel may lead the engine to pick it again."""
    replaces = first.chosen and not other.chosen and other.option.endswith("backend")
    further = (*first.further, other.fix) if replaces else first.further
    return replace(first, in_message=first.in_message or other.in_message, further=further)


def as_flag(switch: str) -> str:
    return switch if switch.isupper() else f"--{switch.replace('_', '-')}"


def _assumed(report: Report, places: list[Place]) -> dict[str, str]:
    """Without a command, the frames or the message alone show that an opt-in feature was on."""
    main = [flag.name for flag in releases.flags(report).values() if turns_on(flag.name)]
    shortest = {feature_of(name): name for name in sorted(main, key=len, reverse=True)}
    listed = [name for feature, name in shortest.items() if feature and not feature.instead]
    written = [f.switch[report.engine] for f in all_features() if report.engine in f.switch]
    modules = {"".join(words(place.module.rpartition("/")[2])) for place in places[:3]}
    own_module = [
        name
        for name in main
        if not feature_of(name) and len(own := words(name)[1:]) > 1 and "".join(own) in modules
    ]
    return dict.fromkeys([*listed, *written, *own_module], "")


def _told(report: Report) -> dict[str, str]:
    """The settings in the reporter's sentences that no command shows or rules out."""
    advised = report.error.message if report.error and report.error.type else ""
    return {
        name: value
        for name, value in settings_used(report.prose).items()
        if name not in report.settings
        and name not in advised
        and (is_own(name, report) or feature_of(name))
        and not (name.startswith("-") and shows_whole_launch(report.command, report.text))
    }


def _subject(name: str, value: str) -> str:
    feature = feature_of(name)
    return f"{feature.name} ({shown(name, value)})" if feature else shown(name, value)


def _chosen(
    name: str, settings: Mapping[str, str], report: Report, switches: Switches, places: list[Place]
) -> Iterator[Suspect]:
    feature, value = feature_of(name), settings[name]
    stated = name in (report.options or {}) or name in report.variables
    fix = without(name, settings if stated else {})
    subject = _subject(name, value)
    switch = name.lstrip("-").partition(".")[0].replace("-", "_")
    own = {switch, *switches.implies.get(switch, ())}
    for place in places:
        gates = {gate for unit in _units(place.module) for gate in switches.gates.get(unit, ())}
        gated = bool(own & gates) or (turns_on(name) and _has_feature(gates, feature))
        named = any(has_name(place, each) for each in own)
        valued = _has_value(place, name, value)
        # For native code, and for a module that is reached through a registry.
        worded = bool(feature and re.search(feature.words, place.module, re.IGNORECASE))
        if signs := gated + (named or worded) + valued:
            weight = place.weight * (0.8, 1, 1.1)[signs - 1]
            # These options hold many settings, or choose among modules of which one always runs.
            broad = re.search(
                r"backend|quantization|(?:compilation|kernel|attention)-config", name, re.I
            )
            if broad and not valued:
                weight *= 0.6
            elif feature and not broad:
                weight = max(weight, _FEATURE_WAS_RUNNING)
            # Without the flag, a module of the feature's must be near the error.
            if stated or gated or (worded and place in places[:2]) or (named and not feature):
                yield Suspect(name, subject, weight, fix, "traceback", f"traceback: {place}")
    spoken = f"{re.escape(name)}(?![\\w-])" + (f"|{feature.spoken}" if feature else "")
    if stated and (titled := _in_title(name, value, report)):
        yield Suspect(name, subject, BLAMED, fix, "mention", quoted(titled))
    if told := mention_of(spoken, report):
        # A flag that the reporter spells out is more than a word that they use.
        typed = name in told.evidence
        order = all_features().index(feature) if feature else len(all_features())
        weight = told.weight + typed / 25 - order / 2000
        if feature or typed:
            yield Suspect(name, subject, weight, fix, told.sign, told.evidence)
    if strength := _in_message(name, value, report):
        strength = strength if stated or told else INDICATED / 2
        evidence = f"log: the error refers to {shown(name, value)}"
        yield Suspect(name, subject, strength, fix, "message", evidence, in_message=True)
    for absent in report.works_without:
        if name in absent or (feature and re.search(feature.words, absent, re.IGNORECASE)):
            yield Suspect(
                name, subject, CONFIRMED, fix, "comparison", f"report: it works without {absent}"
            )
    if stated and not is_ruled_out(spoken, report):
        if feature:
            yield Suspect(name, subject, TURNED_ON - all_features().index(feature) / 1000, fix)
        elif name.isupper():
            yield Suspect(name, subject, _NAMED, fix)


def _has_feature(switches: set[str], feature: Feature | None) -> bool:
    return feature is not None and any(feature_of(as_flag(name)) is feature for name in switches)


def _units(module: str) -> Iterator[str]:
    parts = module.split("/")
    return ("/".join(parts[:end]) for end in range(2, len(parts) + 1))


def has_name(place: Place, name: str) -> bool:
    own = [word for word in words(name) if word not in _FILLER]
    if all(word in _COMMON for word in own):
        return False
    return "".join(own) in place.terms or place.terms.issuperset(own)


def _has_value(place: Place, name: str, value: str) -> bool:
    if _NAMED_AFTER_MODELS.search(name) and place.terms.isdisjoint(set(words(name)) - _FILLER):
        return False
    return any("".join(words(choice)) in place.terms for choice in _choices(value))


def _choices(value: str) -> list[str]:
    """The value itself, or the names inside a JSON value. Paths and numbers choose no code."""
    texts = re.findall(r"[\"']: ?[\"']([^\"']+)", value) if value.startswith("{") else [value]
    names = [re.sub(r"Connector\w*$", "", text) for text in texts]
    return [
        name
        for name in names
        if re.fullmatch(r"(?!auto$|true$|none$)[A-Za-z][\w-]{2,}", name, re.IGNORECASE)
        and not set(words(name)) <= _COMMON
    ]


def _in_title(name: str, value: str, report: Report) -> str | None:
    """The clause of the title that has the option's name or value in plain words."""
    for clause in observations(report.prose).headline if TITLE.match(report.prose) else ():
        said = Place(clause, "", 1)
        chooses_code = name == "--quantization" or name.endswith("backend")
        distinctive = chooses_code and "_" in value and _has_value(said, "", value)
        if distinctive or (name.startswith("--") and has_name(said, name)):
            return clause
    return None


def _in_message(name: str, value: str, report: Report) -> float:
    """How clearly the error's text refers to the option."""
    if report.error is None:
        return 0
    # Folder names and lists of supported values would match by accident.
    message = re.sub(r"\S*/\S*|\[(?:'[\w.-]+', ){3}[^\]]*", " ", report.error.message[:800])
    said = Place(message, "", 1)
    feature, parts = feature_of(name), re.findall(r"[^\W_]+", name)
    if len(parts) > 1 and re.search(rf"(?<![a-z_]){'[-_]'.join(parts)}(?![\w-])", message):
        return 1.0
    own = [word for word in words(name) if word not in _FILLER]
    if len(own) > 1 and has_name(said, name):
        return 0.8
    if feature and re.search(feature.words, message, re.IGNORECASE):
        return 0.7
    return 0.6 if "parser" not in name and _has_value(said, name, value) else 0


def on_by_default(report: Report, places: list[Place]) -> Iterator[Suspect]:
    """Features that are on by default, and have a switch that turns them off."""
    switches = switches_of(report.engine, report.version)
    stated = report.settings
    eager = engines.flag(report.engine, "eager")
    graphs = next((place for place in places if _GRAPHS.search(str(place))), None)
    if graphs and switches.gates and eager not in stated:
        fix = setting(eager, "", "Run without CUDA graphs: add {}. Decoding is slower.")
        weight, subject = graphs.weight * _NOT_CHOSEN, "graph capture and compilation"
        yield Suspect(
            eager, subject, weight, fix, "traceback", f"traceback: {graphs}", chosen=False
        )
    for switch in switches.on_by_default:
        name, turns_off = as_flag(switch), bool(TURNS_OFF.search(switch))
        if switch.isupper():
            value = "1" if turns_off else "0"
        else:
            name, value = name if turns_off else f"--no-{name[2:]}", ""
        elsewhere = "ROCM" in switch and report.platform != "rocm"
        if stated.get(name) == value or name == eager or elsewhere or _NO_WORKAROUND.search(switch):
            continue
        for place in places:
            if has_name(place, switch):
                fix = setting(name, value, "Turn that code off with {}, at some cost in speed.")
                subject = f"the code that {shown(name, value)} turns off"
                gated = any(switch in switches.gates.get(u, ()) for u in _units(place.module))
                # Of switches with like names, the shortest name is the most general.
                weight = place.weight * _NOT_CHOSEN + gated / 20 - len(switch) / 1000
                yield Suspect(
                    name, subject, weight, fix, "traceback", f"traceback: {place}", chosen=False
                )
                break


def _backends(report: Report, switches: Switches, places: list[Place]) -> Iterator[Suspect]:
    """A kernel backend that the engine picked, and that an option can replace."""
    for switch, choices in switches.choices.items():
        name, kind = as_flag(switch), set(words(switch)) - _FILLER - {"runn"}
        if name in (report.options or {}) or not any(kind <= place.terms for place in places[:12]):
            continue
        if "attention" in kind and any(place.terms & _SPARSE for place in places[:12]):
            continue
        running = [
            (place, choice)
            for place in places
            for choice in choices
            if choice.lower() not in ("auto", "none", "torch", "custom")
            and "".join(words(choice)) in place.terms
        ]
        others = {c.lower(): c for c in choices if c not in {choice for _, choice in running}}
        order = ("marlin", *_PORTABLE) if _FOUR_BIT.search(report.model or "") else _PORTABLE
        if running and (portable := [others[c] for c in dict.fromkeys(order) if c in others]):
            place, choice = running[0]
            summary = f"Use another backend than {choice} with {{}}, which may be slower."
            subject = f"the {choice} backend, which the engine picked"
            fix = setting(name, portable[0], summary)
            weight = place.weight * _NOT_CHOSEN
            yield Suspect(
                name, subject, weight, fix, "traceback", f"traceback: {place}", chosen=False
            )
