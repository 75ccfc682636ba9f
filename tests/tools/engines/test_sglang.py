"""The doctor's reading of SGLang's source, held against SGLang's own parser and checks."""

import json
import subprocess
from pathlib import Path

import pytest

from load_doctor.knowledge.rules.command import flag_names, flag_values
from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.sglang import ENGINE
from load_doctor.tools.inspector import Inspector

pytestmark = pytest.mark.engine
PYTHON = str(Path(__file__).parents[3] / ".engines/sglang/bin/python")
PARSE = """
import argparse, json, sys
from sglang.srt.server_args import ServerArgs
parser = argparse.ArgumentParser()
ServerArgs.add_cli_args(parser)
def accepts(words):
    try:
        return bool(parser.parse_args(words))
    except SystemExit:
        return False
actions = [[a.option_strings, a.nargs, [*map(str, a.choices or [])]] for a in parser._actions[1:]]
print(json.dumps([actions, [accepts(words) for words in json.loads(sys.argv[1])]]))
"""
REPAIRS = {
    "--max-model-len 4096": "--context-length 4096",
    "--enforce-eager": "--disable-decode-cuda-graph --disable-prefill-cuda-graph",
    "--tp 8 --dp 4 --enable-dp-attention": "--tp 8 --attn-dp-size 4",
    "--disable-fast-image-processor": "--image-processor-backend pil",
    "--show-time-cost": "",
    "--cuda-graph-max-bs 8": "--cuda-graph-max-bs-decode 8",
    "--context_length 4096": "--context-length 4096",
    "--context-length 32K": "--context-length 32000",
    "--dtype bf16": "--dtype bfloat16",
}
SOUND = ["--context-length 32Ki", "--tp 2 --trust-remote", "--lora-paths a b --port=1"]


def inspect(flags, **env):
    argv = [PYTHON, "-m", "sglang.launch_server", "--model-path", "s3://m", *flags.split()]
    return Inspector(Command(argv=argv, env=env))


def repaired(inspector):
    changes = []
    for _ in range(4):
        facts = inspector.facts(changes)
        found = [f for rule in (flag_names, flag_values) for f in rule.check(facts)]
        if not found:
            return facts.call.command
        changes += found[0].fixes[0].changes
    raise AssertionError(found)


@pytest.fixture(scope="module")
def parser():
    """Its declarations, and whether it accepts each line of flags."""
    lines = [*REPAIRS, *REPAIRS.values(), *SOUND]
    commands = json.dumps([["--model-path", "m", *line.split()] for line in lines])
    output = subprocess.run([PYTHON, "-c", PARSE, commands], capture_output=True, check=True)
    actions, verdicts = json.loads(output.stdout.splitlines()[-1])
    return actions, dict(zip(lines, verdicts, strict=True))


def test_every_flag_is_read_as_the_parser_declares_it(parser):
    actions, _ = parser
    flags = inspect("").original.abilities.spellings
    real = {name for names, _, _ in actions for name in names}
    assert flags.keys() - real == {"--model-type", "--dry-run"}
    for names, count, choices in actions:
        for flag in map(flags.__getitem__, names):
            assert flag.takes == {None: "one", 0: "none", "?": "optional"}.get(count, "many")
            assert set(flag.choices) in (set(), set(choices) - {"None"})
    assert {new.words[0] for new in ENGINE.syntax.successors.values() if new.words} <= real


@pytest.mark.parametrize(("given", "meant"), REPAIRS.items())
def test_refused_flags_are_repaired(parser, given, meant):
    _, accepts = parser
    assert repaired(inspect(given)).argv[5:] == meant.split()
    assert accepts[meant]
    assert not accepts[given]


@pytest.mark.parametrize("given", SOUND)
def test_accepted_flags_are_left_alone(parser, given):
    assert parser[1][given]
    assert repaired(inspect(given)).argv[5:] == given.split()


def test_a_variable_with_the_old_prefix_is_renamed():
    env = repaired(inspect("", SGL_ENABLE_JIT_DEEPGEMM="0", SGL_OF_MY_OWN="1")).env
    assert env == {
        "SGL_ENABLE_JIT_DEEPGEMM": None,
        "SGLANG_ENABLE_JIT_DEEPGEMM": "0",
        "SGL_OF_MY_OWN": "1",
    }


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("--served-model-name qwen:7b", "--served-model-name qwen-7b"),
        ("--page-size 64 --chunked-prefill-size 100", "--page-size 64 --chunked-prefill-size 64"),
        ("--page-size 64 --chunked-prefill-size -1", "--page-size 64 --chunked-prefill-size -1"),
    ],
)
def test_conflicts(given, meant):
    assert repaired(inspect(given)).argv[5:] == meant.split()


@pytest.mark.parametrize(
    ("config", "limit"),
    [
        ({"seq_length": 100, "max_position_embeddings": 50}, 100),
        ({"max_position_embeddings": 50, "rope_scaling": {"factor": 4.0}}, 200),
        ({"max_position_embeddings": 50, "rope_scaling": {"factor": 8, "rope_type": "llama3"}}, 50),
        ({}, None),
    ],
)
def test_context_limit(config, limit):
    assert ENGINE.loader.context_limit(config) == limit


def test_serve_takes_the_model_as_a_word():
    call = Inspector(Command(argv=["sglang", "serve", "./m", "--tp", "2"])).original
    assert (call.engine, call.get("model"), call.number("tp")) == (ENGINE, "./m", 2)
