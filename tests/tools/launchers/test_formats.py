"""Rules of Compose, env files, systemd, Docker and Dockerfiles that differ from a shell's."""

import pytest

from load_doctor.tools.domain.change import EditArgs, EditLaunch, SetEnv
from load_doctor.tools.launchers.env_file import compose_env_file, docker_env_file, systemd_env_file
from load_doctor.tools.launchers.syntax.interpolation import interpolate
from load_doctor.tools.launchers.syntax.text import Text
from load_doctor.tools.launchers.syntax.words import Word

TP_1 = EditArgs(add=["-tp", "1"])
KNOWN = {"SET": Word("2"), "EMPTY": Word("")}.get


@pytest.mark.parametrize(
    ("written", "value", "unknown"),
    [
        ("${NONE:-${EMPTY:-${SET}}}x", "2x", None),
        ("${EMPTY-${SET}}", "", None),
        ("${SET:+-tp ${SET}}${NONE:+no}", "-tp 2", None),
        ('${NONE:-{"a": 1}}', '{"a": 1}', None),
        ("$$SET $SET", "$SET 2", None),
        ("${NONE:-${GONE}}", "${GONE}", "${GONE}"),
        ("${EMPTY:?give it}", "${EMPTY:?give it}", "${EMPTY:?give it}"),
    ],
)
def test_interpolation(written, value, unknown):
    assert interpolate(written, KNOWN) == (value, unknown)


def test_one_env_file_is_read_in_three_ways():
    text = Text("A=\"x y\"\nB=1 # note\nC=${A}\nD='$A'\nE=a \\\n  b\n;F=1\nSET\n")

    def values(env):
        return [variable.word.value for variable in env.values()]

    docker = ['"x y"', "1 # note", "${A}", "'$A'", "a \\"]
    assert values(docker_env_file(Text(text.value.replace("  b\n", "")), KNOWN)) == [*docker, "2"]
    assert values(compose_env_file(text, KNOWN))[:4] == ["x y", "1", "x y", "$A"]
    assert values(systemd_env_file(text)) == ["x y", "1 # note", "${A}", "$A", "a   b"]


def test_a_nested_default_is_repaired_where_its_value_is(folder):
    folder.write(".env", "CARDS=8  # all\n")
    service = "services:\n  a:\n    image: vllm/vllm-openai\n    command: m -tp ${TP:-${CARDS}}\n"
    assert folder.repaired(folder.form("compose.yaml", service), TP_1) == "CARDS=1  # all\n"


@pytest.mark.parametrize("given", ["llm.service", "llm.service.d/20-size.conf"])
def test_drop_ins_apply_in_order_and_an_empty_value_resets(folder, given):
    files = {
        "llm.service": "[Service]\nEnvironment=OLD=1\nExecStart=vllm serve old\n",
        "llm.service.d/10-env.conf": "[Service]\nEnvironment=\nEnvironment=NEW=1\n",
        "llm.service.d/20-size.conf": "[Service]\nExecStart=\nExecStart=vllm serve new -tp 2\n",
    }
    for name, text in files.items():
        folder.write(name, text)
    form = folder.form(given, files[given])
    assert (form.command.argv[2], form.command.env) == ("new", {"NEW": "1"})
    assert folder.repaired(form, TP_1).endswith("ExecStart=\nExecStart=vllm serve new -tp 1\n")


def test_flags_in_a_units_variable_are_repaired_in_its_file(folder):
    path = folder.write("llm.env", "FLAGS=--seed 3 \\\n  -tp 2\n")
    unit = f"[Service]\nEnvironmentFile={path}\nExecStart=vllm serve m $FLAGS\n"
    assert folder.repaired(folder.form("a.service", unit), TP_1) == "FLAGS=--seed 3 \\\n  -tp 1\n"


def test_a_list_of_devices_gets_its_inner_quotes(folder):
    form = folder.form("run.sh", "docker run --gpus device=0,1 vllm/vllm-openai m\n")
    script = folder.repaired(form, EditLaunch(mend=["gpu-list-unquoted"]))
    assert script == "docker run --gpus '\"device=0,1\"' vllm/vllm-openai m\n"
    mended = folder.form("run.sh", script)
    assert (mended.launch.flaws, mended.site.gpus) == ((), 2)


DOCKERFILE = """\
ARG RELEASE=v0.10.2
FROM alpine AS tools
CMD vllm serve not/this
FROM vllm/vllm-openai:${RELEASE}
ARG SIZE=2
ENV WEIGHTS=/w \\
    # one rank for each card
    RANKS=${SIZE}
RUN --mount=type=secret,id=t hf download org/chat --local-dir ${WEIGHTS}
"""


@pytest.mark.parametrize(
    ("start", "old", "new"),
    [
        ("ENTRYPOINT vllm serve $WEIGHTS -tp $RANKS\n", "SIZE=2", "SIZE=1"),
        ('ENTRYPOINT ["vllm", "serve"]\nCMD ["/w", \\\n  "-tp", "2"]\n', '"2"', '"1"'),
    ],
)
def test_a_dockerfiles_last_stage(folder, start, old, new):
    form = folder.form("Dockerfile", DOCKERFILE + start)
    assert form.command.argv == ["vllm", "serve", "/w", "-tp", "2"]
    assert (form.version, form.hub_id("/w"), form.elsewhere) == ("0.10.2", "org/chat", True)
    assert folder.repaired(form, TP_1) == (DOCKERFILE + start).replace(old, new)
    assert 'ENV A="1"\nENTRYPOINT' in folder.repaired(form, SetEnv(name="A", value="1"))


@pytest.mark.parametrize("writing", ["RUN cat <<EOF > /go.sh", "COPY --chmod=755 <<EOF /go.sh"])
def test_an_entry_point_that_the_dockerfile_writes(folder, writing):
    text = f'FROM x\n{writing}\nexec vllm serve "\\$@"\nEOF\nENTRYPOINT ["/go.sh"]\nCMD ["m"]\n'
    assert folder.form("Dockerfile", text).command.argv == ["vllm", "serve", "m"]


def test_an_entry_point_that_the_dockerfile_echoes(folder):
    text = "FROM x\nRUN echo '#!/bin/sh\\n\\\nvllm serve m -tp 2\\n' > /go.sh\nCMD /go.sh\n"
    assert folder.repaired(folder.form("Dockerfile", text), TP_1) == text.replace("2", "1")


def test_unknown_options_of_docker_are_not_the_image_and_may_give_anything(folder):
    form = folder.form("run.sh", "docker run $EXTRA -p 1:8000 vllm/vllm-openai --model /m\n")
    assert (form.site.image, form.site.gpus, form.site.shm) == ("vllm/vllm-openai", None, None)


def test_a_copied_entry_point_is_followed_also_from_compose(folder):
    folder.write("app/start.sh", "#!/bin/sh\nexec vllm serve org/chat -tp ${RANKS:-4}\n")
    dockerfile = 'FROM python\nWORKDIR /srv\nCOPY start.sh .\nCMD ["./start.sh"]\n'
    assert folder.form("app/Dockerfile", dockerfile).command.argv[-1] == "4"
    service = "services:\n  a:\n    build: app\n    environment: {RANKS: 2}\n"
    assert folder.form("compose.yaml", service).command.argv[-1] == "2"


def test_a_units_quoted_value_continues_on_the_next_line(folder):
    form = folder.form("a.service", "[Service]\nExecStart=vllm serve m --x '[1,\\\n2]'")
    assert form.command.argv[-1] == "[1, 2]"


def test_a_services_build_arguments_and_target(folder):
    stages = DOCKERFILE.replace("${RELEASE}", "${RELEASE} AS llm")
    folder.write("Dockerfile", f"{stages}ENTRYPOINT vllm serve m -tp $RANKS\nFROM alpine")
    service = "services: {a: {build: {target: llm, args: [SIZE=4, RELEASE=v0.9.2]}}}"
    form = folder.form("compose.yaml", service)
    assert (form.command.argv[-1], form.version) == ("4", "0.9.2")
