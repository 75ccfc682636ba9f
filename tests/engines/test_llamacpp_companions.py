"""Adapters and drafts that real llama-server refuses, repaired in overlays of their own."""

import gguf
import numpy as np
import pytest

from load_doctor.agent import api
from load_doctor.agent.runs.record import find_run
from load_doctor.agent.state import Options
from load_doctor.evals.models import smollm
from load_doctor.evals.models.gguf_writer import rewrite
from load_doctor.tools.domain.command import Command
from tests.support.ggufs import LLAMA_SERVER, refusal
from tests.support.loopback import free_port
from tests.support.patients import Yes
from tests.support.services import write_adapter

pytestmark = pytest.mark.engine


def repaired(folder, model, flag, path, *more):
    """The result, and the path that it gives the flag."""
    argv = [LLAMA_SERVER, "-m", str(model), "-c", "256", flag, str(path), *more]
    assert refusal(argv, folder / "log")
    command = Command(argv=[*argv, "-t", "1", "--port", str(free_port())])
    result = api.fix(command, Options(untrained=True), Yes())
    assert (result.status, len(result.attempts)) == ("fixed", 1), result.findings
    assert result.command[2] == str(model)
    return result, folder / result.command[result.command.index(flag) + 1]


def test_a_peft_adapter_is_converted_and_undo_removes_the_copy(tmp_path):
    write_adapter(tmp_path / "tuned", hidden=576)
    before = {path: path.read_bytes() for path in (tmp_path / "tuned").iterdir()}
    result, file = repaired(tmp_path, smollm.as_gguf(), "--lora", tmp_path / "tuned")
    assert gguf.GGUFReader(file).fields["adapter.lora.alpha"].contents() == 16
    find_run(result.run).journal.undo()
    assert not file.exists()
    assert {path: path.read_bytes() for path in (tmp_path / "tuned").iterdir()} == before


def test_a_gguf_adapter_keeps_only_its_matrices_and_gets_its_labels(tmp_path):
    writer = gguf.GGUFWriter(tmp_path / "a.gguf", "llama")
    matrices = {"blk.0.attn_q.weight.lora_a": (4, 576), "blk.0.attn_q.weight.lora_b": (576, 4)}
    for name, shape in (matrices | {"rope_freqs.weight": (32,)}).items():
        writer.add_tensor(name, np.full(shape, 0.05, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    _, file = repaired(tmp_path, smollm.as_gguf(), "--lora", tmp_path / "a.gguf")
    assert {tensor.name for tensor in gguf.GGUFReader(file).tensors} == set(matrices)


def test_a_draft_gets_the_repair_of_a_main_model(tmp_path):
    target, draft = tmp_path / "target.gguf", tmp_path / "draft.gguf"
    draft.write_bytes(smollm.as_gguf().read_bytes())
    target.symlink_to(smollm.as_gguf())
    rewrite(draft, metadata={"llama.feed_forward_length": 1000})
    _, file = repaired(tmp_path, target, "-md", draft, "--spec-type", "draft-simple")
    assert gguf.GGUFReader(file).fields["llama.feed_forward_length"].contents() == 1536
