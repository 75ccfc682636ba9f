"""Every shipped case, against the engines' releases and their source."""

import inspect
import re
import subprocess
from pathlib import Path

import pytest

from load_doctor.knowledge.matching.fallback import load_leads
from load_doctor.knowledge.matching.library import SHIPPED, load_entries
from load_doctor.knowledge.matching.reasoning.components import all_components
from load_doctor.knowledge.matching.reasoning.symptoms import all_symptoms
from load_doctor.knowledge.matching.versions import within
from load_doctor.knowledge.operators import named
from load_doctor.tools.domain.report import Report
from load_doctor.tools.releases.history import history
from tests.knowledge.case_sources import shows_message

ENGINES = Path(__file__).parents[2] / ".engines"
TABLED = ("vllm", "sglang")
SETTING = re.compile(
    r"(?<![\w-])--[a-z][a-z0-9-]*[a-z0-9](?![\w-])|\b(?:VLLM|SGLANG|SGL)_[A-Z0-9_]*[A-Z0-9]\b"
)
# Those of pip, uv, Docker, Ray, hf, the GGUF tools, TGI and the engines' build scripts.
OF_OTHER_PROGRAMS = re.compile(
    r"--(?:address|cap-add|entrypoint|force-\w+|gpus|group-add|head|include|input|install|ipc"
    r"|local-dir|merge|network|no-(?:build-isolation|cache-dir|deps)|node-ip-address|now|num-[cg]pus"
    r"|out(?:file|put|type)|pids-limit|privileged|python|quantize|reinstall\S*|runtime|sharded"
    r"|shm-size|tokenizer-name|torch-backend|ulimit|engine-version|deep)|VLLM_CPU_DISABLE_AVX512"
    # Of llama.cpp builds later than the installed one.
    r"|--load-mode"
)


@pytest.fixture(scope="module")
def cases():
    return {entry.code: entry.case for entry in load_entries() if not entry.own}


@pytest.fixture(scope="module")
def fixes(cases):
    """Each with its owner's code and the engines for which it is offered."""
    owners = [*cases.items(), *((o.code, o) for o in [*load_leads(), *all_symptoms()])]
    owners += [(component.name, component) for component in all_components()]
    return [
        (code, fix, fix.engines or getattr(owner, "engines", []) or [*TABLED, "llama.cpp"])
        for code, owner in owners
        for fix in owner.fixes
    ]


def releases_with(engine, name):
    return history(engine).having("flags" if name.startswith("-") else "variables", name)


def test_every_flag_and_variable_in_advice_exists(fixes):
    server = ENGINES / "llama.cpp/bin/llama-server"
    usage = subprocess.run([server, "--help"], capture_output=True, text=True, check=True).stdout
    unknown = {
        (code, name)
        for code, fix, engines in fixes
        if code != "flag-of-another-engine" and {*TABLED, "llama.cpp"} & set(engines)
        for name in SETTING.findall(" ".join([fix.summary, fix.command or "", *fix.args, *fix.env]))
        if not any(releases_with(e, name) or (e == "llama.cpp" and name in usage) for e in engines)
        and not OF_OTHER_PROGRAMS.fullmatch(name)
    }
    assert sorted(unknown) == []


def test_what_a_fix_sets_exists_within_the_versions_that_it_is_for(cases, fixes):
    wrong = []
    for code, fix, engines in fixes:
        ranges = [fix.versions, cases[code].affected if code in cases else None]
        added = [name for name, value in {**fix.args, **fix.env}.items() if value]
        for name in filter(SETTING.fullmatch, added if set(engines) <= set(TABLED) else ()):
            stated = [Report(engine=e, version=v) for e in engines for v in releases_with(e, name)]
            before_table = within(ranges[1], Report(engine="vllm", version="0.2.0")) is True
            if not before_table and not any(
                all(within(each, report) is not False for each in ranges) for report in stated
            ):
                wrong.append((code, name))
    assert wrong == []


def test_every_version_bound_is_a_release(cases):
    wrong = []
    for code, case in cases.items():
        for engine in TABLED:
            own = [fix.versions for fix in case.fixes if (fix.engines or case.engines) == [engine]]
            ranges = [text for text in own if text and text[0] in "<>="]
            ranges += [case.affected] if case.affected.startswith(engine) else []
            known = history(engine)
            for bound in re.findall(r"[<>=]([\d.]+\w*(?:\.post\d)?)", " ".join(ranges)):
                # A bound such as 1.0 may also be the start of a series.
                exists = known.named(bound) or any(
                    r.startswith(f"{bound}.") for r in known.releases
                )
                if known.nearest(bound) and not exists:
                    wrong.append((code, bound))
    assert wrong == []


def test_every_operator_takes_the_arguments_that_a_case_gives_it(fixes):
    calls = [fix.operator for _, fix, _ in fixes if fix.operator]
    assert calls
    for call in calls:
        inspect.signature(named()[call.name]).bind(None, **call.arguments)


@pytest.mark.parametrize("engine", TABLED)
def test_a_linked_file_of_the_installed_release_shows_the_message(cases, engine):
    metadata = next((ENGINES / engine).glob(f"lib/*/site-packages/{engine}-[0-9]*.dist-info"))
    version = re.match(r"[\d.]*\d", metadata.name.split("-")[1])[0]
    link = re.compile(rf".*/{engine}/blob/v{re.escape(version)}/(?:python/)?(\S+\.py)")
    linked = [
        (code, metadata.parent / found[1])
        for code, case in cases.items()
        for found in filter(None, map(link.match, case.sources))
    ]
    assert len(linked) > 10
    assert [c for c, path in linked if not shows_message(cases[c], path.read_text("utf-8"))] == []


def test_the_check_of_a_link_can_fail(cases):
    assert not shows_message(
        cases["heads-not-divisible"], (SHIPPED.parent / "__init__.py").read_text()
    )
