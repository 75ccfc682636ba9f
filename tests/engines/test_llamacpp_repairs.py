"""`doctor fix` from the command line, on real llama-server."""

import hashlib
import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import trustme

from load_doctor.evals.models import smollm
from tests.support.ggufs import LLAMA_SERVER, refusal, tiny_gguf
from tests.support.loopback import free_port

pytestmark = pytest.mark.engine
DOCTOR = Path(sys.executable).with_name("doctor")


def fix(model, *flags, options=(), program=LLAMA_SERVER, words=()):
    command = [program, "-m", model, *words, "-t", "1", "--port", str(free_port()), *flags]
    done = subprocess.run(
        [DOCTOR, "fix", "--yes", "--json", *options, "--", *command], capture_output=True, text=True
    )
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def codes(result):
    return {finding["code"] for finding in result["findings"] if finding["severity"] == "error"}


def test_several_faults_take_one_launch():
    flags = "--max-model-len 1k -fa off -ctv q8_0 --override-kv llama.block_count=int:29"
    result = fix(smollm.as_gguf(), *flags.split(), "--api-key", "one-key,another")
    assert result["status"] == "fixed"
    assert [attempt["outcome"] for attempt in result["attempts"]] == ["verified"]
    assert "--ctx-size 1000" in " ".join(result["command"])
    assert "llama.block_count=int:30" in result["command"]


@pytest.mark.slow
def test_a_model_that_starts_and_talks_nonsense_is_not_healthy():
    result = fix(smollm.as_gguf(), "-c", "256", "--rope-freq-base", "1")
    assert result["status"] == "not-fixed"
    assert "output-degenerate" in codes(result)


@pytest.mark.slow
def test_a_hole_of_zeros_is_found_without_a_launch(tmp_path):
    model = shutil.copy(smollm.as_gguf(), tmp_path / "m.gguf")
    with model.open("r+b") as file:
        file.seek(model.stat().st_size // 2)
        file.write(bytes(8 << 20))
    result = fix(model)
    assert (result["status"], result["attempts"]) == ("not-fixed", [])
    assert codes(result) == {"weights-zeroed"}


def test_a_split_is_rewritten_in_an_overlay_until_undo(tmp_path):
    buffers = {"blk.0.attn_rot_embd": (16,)}
    parts = tiny_gguf(tmp_path / "m.gguf", tensors=buffers, per_part=8)
    before = [part.read_bytes() for part in parts]
    result = fix(parts[1], options=["--untrained"])
    assert result["status"] == "fixed"
    assert codes(result) == {"gguf-wrong-part", "gguf-tensor-unused"}
    assert [part.read_bytes() for part in parts] == before
    assert refusal(result["command"], tmp_path / "log") == ""

    subprocess.run([DOCTOR, "undo", result["run"]], check=True, capture_output=True)
    assert not Path(result["command"][2]).exists()


@pytest.mark.parametrize(
    ("names", "given"),
    [
        (["model.gguf", "m-00002-of-00003.gguf", "m-00003-of-00003.gguf"], 0),
        (["m-00001-of-00003.gguf", "m-00002-of-00003 (1).gguf", "m-00003-of-00003.gguf"], 0),
        (["m-00001-of-00003.gguf", "m-00003-of-00003.gguf", "m-00002-of-00003.gguf"], 0),
        (["c.gguf", "b.gguf", "a.gguf"], 2),
    ],
)
def test_misnamed_parts_get_their_names_in_an_overlay(tmp_path, names, given):
    folder = tmp_path / "model"
    folder.mkdir()
    for part, name in zip(tiny_gguf(tmp_path / "m.gguf", per_part=8), names, strict=True):
        part.rename(folder / name)
    assert refusal([LLAMA_SERVER, "-m", folder / names[given]], tmp_path / "log")

    result = fix(folder / names[given], options=["--untrained"])
    assert (result["status"], codes(result)) == ("fixed", {"gguf-parts-mismatch"})
    assert {path.name for path in folder.iterdir()} == set(names)
    assert refusal(result["command"], tmp_path / "log") == ""


@pytest.mark.parametrize("name", ["m.gguf", "m-00001-of-00003.gguf"])
def test_parts_joined_with_cat_are_separated_in_an_overlay(tmp_path, name):
    joined = tmp_path / "model" / name
    joined.parent.mkdir()
    parts = [part.read_bytes() for part in tiny_gguf(tmp_path / "m.gguf", per_part=8)]
    joined.write_bytes(b"".join(parts))
    assert refusal([LLAMA_SERVER, "-m", joined], tmp_path / "log")

    result = fix(joined, options=["--untrained"])
    assert (result["status"], codes(result)) == ("fixed", {"gguf-parts-mismatch"})
    first = Path(result["command"][result["command"].index("-m") + 1])
    assert [part.read_bytes() for part in sorted(first.parent.glob("*.gguf"))] == parts
    assert joined.read_bytes() == b"".join(parts)

    joined.write_bytes(b"".join(parts[:-1]))
    assert fix(joined, options=["--untrained"])["status"] == "not-fixed"


def test_a_certificate_is_part_of_the_trial(tmp_path):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    key, certificate = tmp_path / "key.pem", tmp_path / "cert.pem"
    flags = ["--ssl-key-file", key, "--ssl-cert-file", certificate]

    missing = fix(model, *flags, options=["--untrained"])
    assert (missing["status"], codes(missing)) == ("not-fixed", {"tls-file-missing"})

    issued = trustme.CA().issue_cert("llm.example.com")
    issued.private_key_pem.write_to_path(key)
    certificate.write_text("cut short")
    assert fix(model, *flags, options=["--untrained"])["status"] == "not-fixed"

    issued.cert_chain_pems[0].write_to_path(certificate)
    assert fix(model, *flags, options=["--untrained"])["status"] == "healthy"


def test_a_taken_port_is_never_healthy_even_if_no_rule_saw_it(tmp_path, monkeypatch):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    monkeypatch.setenv("DOCTOR_WITHOUT", "inspection")
    with socket.create_server(("127.0.0.1", 0)) as holder:
        result = fix(model, "--port", str(holder.getsockname()[1]), options=["--untrained"])
    assert result["status"] == "not-fixed"
    assert "address-unusable" in codes(result)


def test_a_unix_socket_is_an_address_too(tmp_path, monkeypatch):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    monkeypatch.chdir(tmp_path)
    result = fix(model, "--host", "llm.sock", options=["--untrained"])
    assert (result["status"], result["command"][-1]) == ("healthy", "llm.sock")

    Path("llm.sock").touch()
    assert subprocess.run(result["command"], capture_output=True, timeout=60).returncode == 1
    assert codes(fix(model, "--host", "llm.sock", options=["--untrained"])) == {"socket-unusable"}


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ("--chat-template-kwargs {enable_thinking:false}", '{"enable_thinking": false}'),
        ("--spec-type ngram-mod --draft-max 64", "--spec-ngram-mod-n-max 64"),
        ("--spec-type ngram-simple --spec-ngram-size-m 8", "--spec-ngram-simple-size-m 8"),
        ("--grammar-file My Rules/any one.gbnf", "--grammar-file My Rules/any one.gbnf"),
        ("--seed 3 -ot exps=CUDA0", "--seed 3"),
    ],
)
def test_a_repair_keeps_what_the_flags_meant(tmp_path, monkeypatch, flags, kept):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    monkeypatch.chdir(tmp_path)
    Path("My Rules").mkdir()
    Path("My Rules/any one.gbnf").write_text("root ::= [ -~]+")
    assert refusal([LLAMA_SERVER, "-m", model, *flags.split()], tmp_path / "log")
    result = fix(model, *flags.split(), options=["--untrained"])
    assert result["status"] == "fixed"
    assert " ".join(result["command"]).endswith(kept)


@pytest.mark.parametrize("losses", [1, 9])
def test_a_launch_that_lost_its_log_is_repeated_once(tmp_path, losses):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    lossy = tmp_path / "llama-server"
    lossy.write_text(
        f"""#!/bin/sh
        [ "$1" = -m ] && echo >> "$0.runs" && [ "$(wc -l < "$0.runs")" -le {losses} ] &&
            exec > /dev/null 2>&1
        exec {LLAMA_SERVER} "$@"
        """
    )
    lossy.chmod(0o755)
    result = fix(model, "-ot", "exps=CUDA0", options=["--untrained"], program=lossy)
    assert [bool(attempt["changes"]) for attempt in result["attempts"][:3]] == [False, False, True]
    assert result["status"] == "fixed" and "-ot" not in result["command"]


@pytest.mark.parametrize(("given", "lost"), [(".part1of12", None), ("", None), (".part1of12", 7)])
def test_plain_slices_are_joined_if_none_is_lost(tmp_path, given, lost):
    (model,) = tiny_gguf(tmp_path / "m.gguf")
    whole = model.read_bytes()
    model.unlink()
    size = len(whole) // 12 + 1
    for n in {*range(12)} - {lost}:
        Path(f"{model}.part{n + 1}of12").write_bytes(whole[n * size : (n + 1) * size])
    result = fix(f"{model}{given}", options=["--untrained"])
    assert result["status"] == ("not-fixed" if lost else "fixed")
    assert lost or Path(result["command"][2]).read_bytes() == whole


def test_a_path_with_a_space_and_no_quotes(tmp_path):
    (tmp_path / "My Models").mkdir()
    (tmp_path / "My Models/m.gguf").symlink_to(smollm.as_gguf())
    result = fix(tmp_path / "My", "-c", "256", words=["Models/m.gguf"])
    assert result["status"] == "fixed"
    assert str(tmp_path / "My Models/m.gguf") in result["command"]


def test_fetching_a_damaged_chat_model_again_loses_nothing(tmp_path, monkeypatch):
    data = smollm.as_gguf().read_bytes()
    digest, blobs = hashlib.sha256(data).hexdigest(), tmp_path / "hub/models--acme--chat/blobs"
    blobs.mkdir(parents=True)
    (blobs / digest).write_bytes(data)
    (tmp_path / "m.gguf").write_bytes(data[: len(data) // 2])
    (tmp_path / "SHA256SUMS").write_text(f"{digest}  m.gguf\n")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    result = fix(tmp_path / "m.gguf", "-c", "256")
    assert (result["status"], result["findings"][0]["fixes"][0]["safety"]) == ("fixed", "safe")
