"""The SDK's own client drives `doctor mcp` on stdio. The engine is real llama.cpp."""

import json
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp_types import ElicitResult
from skills_ref import validate

from load_doctor.evals.models import gguf_writer
from load_doctor.evals.models.catalog import place
from tests.support.ggufs import LLAMA_SERVER
from tests.support.loopback import free_port
from tests.support.patients import fingerprint

SKILL = Path(__file__).parents[2] / ".agents/skills/load-doctor"


@asynccontextmanager
async def connected(*flags, answers=None, asked=None):
    async def elicit(context, params):
        asked.append(params.message)
        return ElicitResult(action="accept", content={"approve": answers.pop(0)})

    doctor = str(Path(sys.executable).with_name("doctor"))
    env = os.environ | {"DOCTOR_WITHOUT": "recall"}
    server = StdioServerParameters(command=doctor, args=["mcp", "--untrained", *flags], env=env)
    async with Client(server, elicitation_callback=elicit if answers else None) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            text = result.content[0].text
            return (
                f"error: {text}"
                if result.is_error
                else json.loads(text)
                if text[0] == "{"
                else text
            )

        call.client = client
        yield call


async def settled(call, job):
    while (status := await call("poll", job=job))["status"] == "running":
        pass
    return status


@pytest.fixture
def launch(tmp_path):
    place("tiny-qwen2.gguf", tmp_path / "model")
    words = [LLAMA_SERVER, "-m", "model/model.gguf", "-c", "512", "-t", "1"]
    words += ["--port", str(free_port()), "--api-key", "open-sesame"]
    return {"command": words, "cwd": str(tmp_path)}


@pytest.mark.engine
def test_a_repair_and_its_undo_each_with_the_persons_consent(launch, tmp_path, doctor_home):
    gguf_writer.rewrite(tmp_path / "model/model.gguf", tensors={"blk.0.attn_rot_embd": [8]})
    before, asked = fingerprint(tmp_path / "model"), []

    async def drive():
        async with connected(answers=[False, True, True, True], asked=asked) as call:
            tools = {tool.name: tool for tool in (await call.client.list_tools()).tools}
            assert set(tools["approve"].input_schema["properties"]) == {"job"}
            assert all(
                f"`{name}`" in (SKILL / "SKILL.md").read_text() for name in ("rehearse", "poll")
            )
            assert (await call("check", **launch))["status"] == "will-fail"
            assert "blk.N.attn_q.weight" in await call("tensors", text="attn_q", **launch)
            assert "the user said no" in await call("fix", **launch)
            job = (await call("fix", **launch))["job"]
            assert (await settled(call, job))["status"] == "needs-approval"
            assert not list(doctor_home.glob("overlays/*"))
            assert (await call("approve", job=job))["approved"]
            result = (await settled(call, job))["result"]
            assert result["status"] == "fixed" and list(doctor_home.glob("overlays/*"))
            assert (await call("undo", run=result["run"]))["undone"]
            assert "sesame" not in json.dumps([result, asked])

    anyio.run(drive)
    assert "attn_rot_embd" in asked[2] and not list(doctor_home.glob("overlays/*"))
    assert fingerprint(tmp_path / "model") == before


@pytest.mark.engine
def test_a_proposal_passes_the_policy_and_yes_covers_nothing_risky(launch):
    def proposing(*changes):
        return {"cause": "So", "family": "arguments", "fix": "Thus", "changes": changes, **launch}

    launch["command"] += ["--override-tensor", "attn=NOWHERE"]
    other = {"op": "args", "add": ["--hf-repo", "other"]}
    mend = {"op": "args", "remove": ["--override-tensor"]}

    async def drive():
        async with connected("--yes") as call:
            assert "which model is served" in await call("propose", **proposing(other))
            wrapped = {**launch, "command": ["sh", "-c", "true"]}
            assert "--allow remote-code" in await call("fix", **wrapped)
            preloaded = {**launch, "command": ["LD_PRELOAD=./a.so", *launch["command"]]}
            assert "can load code" in await call("check", **preloaded)
            number = (await call("propose", **proposing(mend)))["proposal"]
            job = (await call("fix", proposal=number, **launch))["job"]
            result = (await settled(call, job))["result"]
            assert (result["status"], result["attempts"][-1]["changes"]) == ("fixed", ["Thus"])

    anyio.run(drive)


def test_a_client_that_cannot_ask_launches_nothing(launch, doctor_home):
    async def drive():
        async with connected() as call:
            assert "doctor mcp --yes" in await call("fix", **launch)
            assert "there is no job" in await call("poll", job=1)

    anyio.run(drive)
    assert not (doctor_home / "runs").exists()


def test_the_skill_is_valid():
    assert validate(SKILL) == []
