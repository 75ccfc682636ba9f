"""An edited script is run by the real shell, which must give the engine the repaired command."""

import subprocess

import pytest

from load_doctor.tools.domain.change import EditLaunch, SetModel
from load_doctor.tools.launchers.rewrite import changed_files


def arguments_after(folder, form, *changes):
    for path, content in changed_files(form, folder.rewritten(form, *changes)).items():
        path.write_bytes(content)
    (engine := folder.path / "vllm").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    engine.chmod(0o755)
    env = {"PATH": f"{folder.path}:/usr/bin:/bin"}
    done = subprocess.run(["bash", "serve.sh"], cwd=folder.path, env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().split("\n")[:-1]


@pytest.mark.parametrize("sourcing", ["source .env", "if [ -f .env ]; then . ./.env; fi"])
@pytest.mark.parametrize("name", ["serve.sh", ".env"])
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-32", "\n")],
)
def test_a_file_saved_on_windows_is_mended(folder, sourcing, name, encoding, ending):
    texts = {
        ".env": "# The model to serve.\nMODEL=./model\n",
        "serve.sh": f"#!/bin/bash\n{sourcing}\nvllm serve $MODEL\n",
    }
    saved = {key: text.encode() for key, text in texts.items()}
    saved[name] = texts[name].replace("\n", ending).encode(encoding)
    (folder.path / ".env").write_bytes(saved[".env"])
    form = folder.form("serve.sh", saved["serve.sh"])
    mends = [EditLaunch(mend=[flaw.kind]) for flaw in form.launch.flaws]
    assert arguments_after(folder, form, *mends) == ["serve", "./model"]


@pytest.mark.parametrize("quote", ["'", '"'])
@pytest.mark.parametrize("path", ["/a$b", "/a`b", "/a'b c", '/a"b', "/a\\b", "/${a}"])
def test_a_path_inside_bash_c_reaches_the_engine(folder, quote, path):
    form = folder.form("serve.sh", f"bash -c {quote}vllm serve ./model --port 1{quote}\n")
    assert arguments_after(folder, form, SetModel(path=path))[1] == path
