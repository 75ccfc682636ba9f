import shlex
from textwrap import dedent

import pytest

from load_doctor.tools.domain.change import EditArgs, EditLaunch, SetEnv, SetModel
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.rewrite import Unwritable, changed_files

TP_1 = EditArgs(add=["--tensor-parallel-size", "1"])
EAGER = EditArgs(add=["--enforce-eager"])
NO_SWAP = EditArgs(remove=["--swap-space"])
SCRIPT = """\
#!/bin/bash
# Serves the modèle.
set -euo pipefail
cd "$(dirname "$0")/my models"
export CUDA_VISIBLE_DEVICES=0,1
TP=${TP:-2}   # one for each GPU
echo "splitting $TP ways"
nohup vllm serve "./small model" \\
    --tensor-parallel-size "$TP" \\
    --swap-space 4 \\
    --port=8001 > serve.log 2>&1 &
"""


def test_a_script_is_read_with_its_variables_and_folder(folder):
    (folder.path / "my models").mkdir()
    form = folder.form("serve.sh", SCRIPT)
    assert form.command.argv == shlex.split(
        "vllm serve './small model' --tensor-parallel-size 2 --swap-space 4 --port=8001"
    )
    assert form.command.env == {"CUDA_VISIBLE_DEVICES": "0,1"}
    assert form.command.cwd == str(folder.path / "my models")
    assert (form.unknown, form.launch.location.line) == ([], 8)


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\n")],
)
def test_an_edit_keeps_comments_layout_and_encoding(folder, encoding, ending):
    form = folder.form("serve.sh", SCRIPT.replace("\n", ending).encode(encoding))
    changes = (
        TP_1,
        NO_SWAP,
        SetEnv(name="CUDA_VISIBLE_DEVICES", value="0"),
        SetEnv(name="A", value="b c"),
    )
    [data] = changed_files(form, folder.rewritten(form, *changes)).values()
    expected = (
        SCRIPT.replace(":-2", ":-1")
        .replace("    --swap-space 4 \\\n", "")
        .replace("=0,1", "=0")
        .replace("nohup", "A='b c' nohup")
    )
    assert data == expected.replace("\n", ending).encode(encoding)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('A=(--x 1 "a b"); A+=(--y)\nvllm serve m "${A[@]}"', ["m", "--x", "1", "a b", "--y"]),
        ('A="--x 1"; A="$A --y"; vllm serve m $A', ["m", "--x", "1", "--y"]),
        ("D=/a; vllm serve $D/b\\ c", ["/a/b c"]),
        ("D=/a; vllm serve $D\\ c", ["/a c"]),
        ('E=; vllm serve m $E ${E:+--x} "$@"', ["m"]),
        ('go() { vllm serve "$1"; }\ngo m', ["m"]),
        (
            'vllm serve m --j \'{"a": 1}\' --k "{\\"a\\": 1}"',
            ["m", "--j", '{"a": 1}', "--k", '{"a": 1}'],
        ),
        ("vllm serve m > log --x 1", ["m", "--x", "1"]),
        ("pkill -f vllm serve; echo vllm serve x; vllm serve m | tee log", ["m"]),
        ('G=4; : "${H:=8}"; vllm serve m --x $((H / G))', ["m", "--x", "2"]),
        ("M=a/b.c; vllm serve ${M##*/} ${M%.*}", ["b.c", "a/b"]),
        ('if [ -z "$NEVER_SET" ]; then M=m; else M=n; fi; vllm serve $M', ["m"]),
        ('M=m; [ "$M" != m ] && M=n; vllm serve $M', ["m"]),
        ("vllm serve m \\\n --x 1 `# why` \\\n --y", ["m", "--x", "1", "--y"]),
        ("bash -lc 'exec vllm serve m'", ["m"]),
        ("if true; then M=m; vllm serve $M; fi", ["m"]),
    ],
)
def test_words_are_expanded_as_the_shell_would(folder, script, words):
    form = folder.form("serve.sh", script)
    assert (form.command.argv[2:], form.unknown) == (words, [])


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("vllm serve m --tensor-parallel-size $(nproc)", "$(nproc) in --tensor-parallel-size"),
        ("vllm serve m --tensor-parallel-size $NEVER_SET", "$NEVER_SET in --tensor-parallel-size"),
        ("N=1\nif x; then N=2; fi\nvllm serve m -tp $N", "the condition on line 2"),
        ("N=1\n[ -f x ] && N=2\nvllm serve m -tp $N", "the condition on line 2"),
        ("for n in 1 2; do vllm serve m -tp $n; done", "a loop's variable"),
        ("source /no/such/file\nvllm serve m", "source /no/such/file"),
    ],
)
def test_what_cannot_be_known_is_named_and_left_out(folder, script, named):
    form = folder.form("serve.sh", script)
    assert form.command.argv == ["vllm", "serve", "m"]
    assert [named in unknown.what and unknown.matters for unknown in form.unknown] == [True]


def test_reading_runs_nothing(folder):
    form = folder.form("serve.sh", "touch ran\nvllm serve $(touch ran) `touch ran`")
    assert not form.sees(form.unseen)
    assert not (folder.path / "ran").exists()


def test_sourced_files_environments_and_arguments_are_followed(folder):
    folder.write("env/pyvenv.cfg", "")
    settings = folder.write("settings.sh", "LENGTH=9000\n")
    script = 'source env/bin/activate\n. ./settings.sh\nvllm serve "$1" --max-model-len $LENGTH\n'
    folder.write("serve.sh", script)
    form = folder.typed("bash", "serve.sh", "m")
    assert form.command.argv[2:] == ["m", "--max-model-len", "9000"]
    assert form.command.env["PATH"].startswith(f"{folder.path}/env/bin:")
    repaired = folder.rewritten(
        form, EditArgs(add=["--max-model-len", "512"]), SetModel(path="a b")
    )
    assert changed_files(form, repaired)[settings] == b"LENGTH=512\n"
    assert repaired.given.argv == ["bash", "serve.sh", "a b"]


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("vllm serve m --swap-space 4 --x 1\n", [NO_SWAP], "vllm serve m --x 1\n"),
        (
            "vllm serve m \\\n  --x 1 \\\n  --swap-space 4\n",
            [NO_SWAP],
            "vllm serve m \\\n  --x 1\n",
        ),
        ("vllm serve m \\\n  --swap-space 4 --x 1\n", [NO_SWAP], "vllm serve m \\\n  --x 1\n"),
        (
            "vllm serve m \\\n  --x \\\n  --swap-space 4\n",
            [NO_SWAP, EditArgs(remove=["--x"])],
            "vllm serve m\n",
        ),
        ("vllm serve m \\\n  --x 1\n", [EAGER], "vllm serve m \\\n  --x 1 \\\n  --enforce-eager\n"),
        (
            "N=2; vllm serve m --tensor-parallel-size=$N",
            [TP_1],
            "N=1; vllm serve m --tensor-parallel-size=$N",
        ),
        ('C="vllm serve m --swap-space 4"\neval $C', [NO_SWAP], 'C="vllm serve m"\neval $C'),
        ("vllm serve m --x 1 &\n", [EAGER], "vllm serve m --x 1 --enforce-eager &\n"),
        (
            "vllm serve m --tensor-parallel-size=2\n",
            [TP_1],
            "vllm serve m --tensor-parallel-size=1\n",
        ),
        (
            "N=2; ray up $N; vllm serve m -tp $N\n",
            [TP_1],
            "N=2; ray up $N; vllm serve m --tensor-parallel-size 1\n",
        ),
        (
            "N=2\nray up $N\nvllm serve m -tp $N\n",
            [EditArgs(add=["-tp", "1"])],
            "N=2\nray up $N\nvllm serve m -tp 1\n",
        ),
        ('A="--swap-space 4 --x"\nvllm serve m $A\n', [NO_SWAP], 'A="--x"\nvllm serve m $A\n'),
        (
            'A=(\n  --x  # why\n  --swap-space 4\n)\nvllm serve m "${A[@]}"\n',
            [NO_SWAP],
            'A=(\n  --x  # why\n)\nvllm serve m "${A[@]}"\n',
        ),
        (
            'sh -c "vllm serve m"\n',
            [EditArgs(add=["--j", '{"a":1}'])],
            'sh -c "vllm serve m --j \'{\\"a\\":1}\'"\n',
        ),
        ("A=1 B=2 vllm serve m\n", [SetEnv(name="A", value=None)], "B=2 vllm serve m\n"),
        ("cd . && vllm serve m\n", [SetEnv(name="A", value="1")], "cd . && A=1 vllm serve m\n"),
        ("vllm serve m\n", [SetModel(path="/a; b")], "vllm serve '/a; b' --served-model-name m\n"),
    ],
)
def test_edits_are_minimal(folder, before, changes, after):
    assert folder.repaired(folder.form("serve.sh", before), *changes) == after


def test_an_edit_that_would_reach_another_launch_is_refused(folder):
    first, _ = folder.forms("serve.sh", "go() { vllm serve $1 --swap-space 4; }\ngo a\ngo b\n")
    with pytest.raises(Unwritable, match="another launch"):
        folder.rewritten(first, NO_SWAP)


def test_broken_continuations_are_found(folder):
    form = folder.form("a.sh", "vllm serve m \\ \n  --x 1\n")
    assert form.command.argv[3:] == ["--x", "1"]
    assert (
        folder.repaired(form, EditLaunch(mend=["space-after-backslash"]))
        == "vllm serve m \\\n  --x 1\n"
    )
    [flaw] = folder.form("b.sh", "vllm serve m \\\n  # --x 1 \\\n  --y 2\n").launch.flaws
    assert (flaw.kind, flaw.location.line, flaw.shown) == ("command-cut-short", 3, "--y 2")


def test_a_file_that_is_no_text_or_too_large_is_refused(folder):
    with pytest.raises(DoctorError, match="not a text file"):
        folder.forms("serve.sh", b"\0\1\2")
    with pytest.raises(DoctorError, match="too large"):
        folder.forms("serve.sh", b"#" * (3 << 20))


@pytest.mark.parametrize(
    "wrapper",
    ["env -u X A=1", "A=1 nohup", "timeout -k 5 1h env A=1 stdbuf -oL", "nice -n 5 setsid env A=1"],
)
def test_wrappers_are_seen_through_and_kept(folder, wrapper):
    form = folder.typed(*wrapper.split(), "vllm", "serve", "m")
    assert (form.command.argv, form.command.env["A"]) == (["vllm", "serve", "m"], "1")
    repaired = folder.rewritten(form, EAGER, SetEnv(name="B", value="2")).given
    assert repaired.argv == [*wrapper.split(), "vllm", "serve", "m", "--enforce-eager"]
    assert repaired.env == {"B": "2"}


def test_uv_and_conda_lead_to_their_environments(folder):
    folder.write(".venv/pyvenv.cfg", "")
    folder.write("c/conda-meta/history", "")
    for wrapper, prefix in (("uv run --no-sync", ".venv"), ("conda run -p c", "c")):
        form = folder.typed(*wrapper.split(), "vllm", "serve", "m")
        assert form.command.env["PATH"].startswith(f"{folder.path}/{prefix}/bin:")
    [unknown] = folder.typed("conda", "run", "-n", "absent-env", "vllm", "serve", "m").unknown
    assert "absent-env" in unknown.what


def test_slurm_runs_the_engine_elsewhere(folder):
    form = folder.typed("srun", "-p", "gpu", "--gres=gpu:a100:2", "vllm", "serve", "m")
    assert (form.elsewhere, form.site.gpus) == (True, 2)
    assert folder.form("job.sh", "#SBATCH --gpus 4\nsrun vllm serve m\n").site.gpus == 4
    assert folder.form("job.sh", "#SBATCH -N 2 --gres=gpu:4\nvllm serve m\n").gpus == 8


def test_the_config_file_gives_flags_and_takes_repairs(folder):
    config = """\
        # Production
        model: ignored
        tensor-parallel-size: 2  # two GPUs
        swap-space: 4
        enforce-eager: false
        hf-overrides: {a: 1}
        """
    folder.write("c.yaml", config)
    form = folder.typed("vllm", "serve", "m", "--config", "c.yaml", "--port", "1")
    assert form.command.argv[2:] == shlex.split(
        """m --tensor-parallel-size 2 --swap-space 4 --hf-overrides '{"a": 1}' --port 1"""
    )
    expected = (
        dedent(config)
        .replace(": 2 ", ": 1 ")
        .replace("swap-space: 4\n", "")
        .replace("false", "true")
    )
    assert folder.repaired(form, TP_1, NO_SWAP, EAGER) == expected
    assert (
        folder.repaired(form, EditArgs(add=["--dtype", "half"])) == dedent(config) + "dtype: half\n"
    )
    assert folder.form("c.yaml", config).command.argv[:4] == ["vllm", "serve", "--model", "ignored"]


UNIT = """\
[Service]
WorkingDirectory=/usr
Environment="MODEL=/srv/small model" TP=2
Environment=EXTRA=--x
ExecStart=-/opt/bin/vllm serve ${MODEL} \\
# --old 1 \\
    --tensor-parallel-size ${TP} $EXTRA \\
    --swap-space 4
Restart=always
"""


def test_a_systemd_unit_is_read_and_edited(folder):
    form = folder.form("llm.service", UNIT.replace("\n", "\r\n").encode())
    assert form.command.argv == shlex.split(
        "/opt/bin/vllm serve '/srv/small model' --tensor-parallel-size 2 --x --swap-space 4"
    )
    assert (form.command.cwd, form.unknown) == ("/usr", [])
    expected = UNIT.replace("TP=2", "TP=1").replace(" \\\n    --swap-space 4", "")
    expected = expected.replace("ExecStart", "Environment=A=50%%\nExecStart")
    repaired = folder.repaired(form, TP_1, NO_SWAP, SetEnv(name="A", value="50%"))
    assert repaired == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("vllm serve a &\nvllm serve b", "0", "A=0 vllm serve a &\nvllm serve b"),
        (
            "export A=1\nvllm serve a &\nvllm serve b",
            "0",
            "export A=1\nA=0 vllm serve a &\nvllm serve b",
        ),
        ("ready &&\n  vllm serve a", "0", "ready &&\n  A=0 vllm serve a"),
        ("export A=1\nexec vllm serve a", None, "export A=1\nexec env -u A vllm serve a"),
        ("export A=${A:-1}\nvllm serve a", "}; b", "export A=${A:-1}\nA='}; b' vllm serve a"),
    ],
)
def test_a_new_variable_reaches_only_its_launch(folder, before, value, after):
    first, *_ = folder.forms("serve.sh", before)
    assert folder.repaired(first, SetEnv(name="A", value=value)) == after


@pytest.mark.parametrize("restart", ["go", "$0 stop; $0 start"])
def test_a_launch_that_is_reached_twice_counts_once(folder, restart):
    script = "go() { vllm serve m --swap-space 4; }\n"
    script += f"case $1 in\nstart) go;;\nrestart) {restart};;\nesac\n"
    repaired = folder.repaired(folder.form("serve.sh", script), NO_SWAP)
    assert repaired == script.replace(" --swap-space 4", "")


@pytest.mark.parametrize(
    "script",
    [
        "N=2\nf() { local N=8; }\nf\nvllm serve m -tp $N",
        "f() { vllm serve m -tp ${N:-1}; }\nN=2 f",
        "f() { :; }\nN=8 f\nvllm serve m -tp ${N:-2}",
        "N=1\n. ./sizes.sh\ndouble\nvllm serve m -tp $N",
    ],
)
def test_variables_around_a_function(folder, script):
    folder.write("sizes.sh", "double() { N=2; }")
    assert folder.form("serve.sh", script).command.argv[-1] == "2"
