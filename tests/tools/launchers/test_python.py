import pytest

from load_doctor.tools.domain.change import EditArgs, SetEnv, SetModel
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.rewrite import changed_files

TP_1 = EditArgs(add=["--tensor-parallel-size", "1"])
SCRIPT = '''\
"""Évalue un modèle."""
import os
from vllm import LLM as Model

os.environ["CUDA_VISIBLE_DEVICES"] = "0,1"
GPUS = 2  # both

llm = Model(
    os.path.join("modèles", "small"),
    tensor_parallel_size=GPUS,
    swap_space=4,
    enforce_eager=False,
    hf_overrides={"a": True},  # needed
)
'''


def test_keywords_become_flags(folder):
    form = folder.form("run.py", SCRIPT)
    assert form.command.argv[1:] == [
        *("-m", "vllm.entrypoints.openai.api_server", "--model", "modèles/small"),
        *("--tensor-parallel-size", "2", "--swap-space", "4", "--hf-overrides", '{"a": true}'),
    ]
    assert (form.command.env, form.launch.script.line) == ({"CUDA_VISIBLE_DEVICES": "0,1"}, 8)


def test_repairs_are_written_as_keywords(folder):
    changes = [
        TP_1,
        SetModel(path="/overlay"),
        EditArgs(remove=["--swap-space"], add=["--enforce-eager"]),
        SetEnv(name="CUDA_VISIBLE_DEVICES", value="0"),
        SetEnv(name="A", value="1"),
    ]
    assert folder.repaired(folder.form("run.py", SCRIPT), *changes) == (
        SCRIPT.replace("GPUS = 2", "GPUS = 1")
        .replace('os.path.join("modèles", "small")', '"/overlay"')
        .replace("    swap_space=4,\n", "")
        .replace("eager=False", "eager=True")
        .replace('"0,1"', '"0"')
        .replace("from vllm", 'os.environ["A"] = "1"\n\nfrom vllm')
    )
    added = folder.repaired(folder.form("run.py", SCRIPT), EditArgs(add=["--dtype", "half"]))
    assert added == SCRIPT.replace("needed\n", 'needed\n    dtype="half",\n')


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("vllm.LLM('m')", "vllm.LLM('m', tensor_parallel_size=1)"),
        (
            "vllm.LLM('m',\n         seed=0)",
            "vllm.LLM('m',\n         seed=0,\n         tensor_parallel_size=1)",
        ),
        (
            "k = dict(model='m')\nvllm.LLM(**k)",
            "k = dict(model='m', tensor_parallel_size=1)\nvllm.LLM(**k)",
        ),
        (
            "k = {'model': 'm', 'tensor_parallel_size': 2}\nvllm.LLM(**k)",
            "k = {'model': 'm', 'tensor_parallel_size': 1}\nvllm.LLM(**k)",
        ),
        (
            "n = 2\nf(n)\nvllm.LLM('m', tensor_parallel_size=n)",
            "n = 2\nf(n)\nvllm.LLM('m', tensor_parallel_size=1)",
        ),
        (
            "def go(n):\n    vllm.LLM('m', tensor_parallel_size=n)\ngo(2)",
            "def go(n):\n    vllm.LLM('m', tensor_parallel_size=n)\ngo(1)",
        ),
        ("sglang.Engine(model_path='m')", "sglang.Engine(model_path='m', tp_size=1)"),
    ],
)
def test_ways_of_calling(folder, before, after):
    imports = "import sglang, vllm\n"
    assert folder.repaired(folder.form("run.py", imports + before), TP_1) == imports + after


def test_options_of_argparse_come_from_the_command_line(folder):
    script = """
        import argparse, vllm
        parser = argparse.ArgumentParser()
        parser.add_argument("--model", default="m")
        parser.add_argument("-n", "--num-gpus", type=int, default=8)
        args = parser.parse_args()
        vllm.LLM(model=args.model, tensor_parallel_size=args.num_gpus)
        """
    folder.write("run.py", script)
    form = folder.typed("python3", "-u", "run.py", "-n", "2")
    assert form.command.argv[3:] == ["--model", "m", "--tensor-parallel-size", "2"]
    repaired = folder.rewritten(form, TP_1)
    assert (repaired.given.argv[-1], changed_files(form, repaired)) == ("1", {})


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("vllm.LLM('m', max_model_len=longest())", "longest() in --max-model-len"),
        ("n = 1\nif x:\n    n = 2\nvllm.LLM('m', max_model_len=n)", "n in --max-model-len"),
        ("k = {'seed': 1}\nk.update(x)\nvllm.LLM('m', **k)", "**k"),
        ("a = b\nb = a\nvllm.LLM('m', seed=a)", "a in --seed"),
    ],
)
def test_what_cannot_be_known_is_named_and_left_out(folder, code, named):
    form = folder.form("run.py", f"import vllm\nopen('ran', 'w')\n{code}")
    assert form.command.argv[3:] == ["--model", "m"]
    assert [unknown.what for unknown in form.unknown] == [named]
    assert not (folder.path / "ran").exists()


def test_other_libraries_and_broken_scripts(folder):
    assert folder.forms("run.py", "from sqlalchemy import Engine\nEngine('x')") == []
    with pytest.raises(DoctorError, match="not valid Python"):
        folder.forms("run.py", "from vllm import LLM\nLLM('m'")
