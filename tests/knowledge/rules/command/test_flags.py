import socket

import pytest

from tests.support.patients import Patient


@pytest.mark.parametrize(
    ("typed", "code", "meant"),
    [
        ("--max-model-length 512", "flag-misspelt", "--max-model-len 512"),
        ("--maxModelLen=512", "flag-misspelt", "--max-model-len 512"),
        ("\u2014max-model-len 512", "flag-misspelt", "--max-model-len 512"),
        ("-max-model-len 512", "flag-misspelt", "--max-model-len 512"),
        ("--model-max-len 512", "flag-misspelt", "--max-model-len 512"),
        ("--enforce-egaer", "flag-misspelt", "--enforce-eager"),
        ("--context-length 512", "flag-replaced", "--max-model-len 512"),
        ("--context-length 9 --max-model-len 512", "flag-replaced", "--max-model-len 512"),
        ("-c 512", "flag-replaced", "--max-model-len 512"),
        ("--swap-space 4 --seed 1", "flag-replaced", "--seed 1"),
        ("--device cpu", "flag-replaced", ""),
        ("--task generate", "flag-replaced", "--runner generate"),
        ("--frobnicate 3", "flag-unknown", ""),
        ("--enforce-eager True", "switch-given-value", "--enforce-eager"),
        ("--enable-prefix-caching=false", "switch-given-value", "--no-enable-prefix-caching"),
        ("'--seed 3'", "stray-argument", "--seed 3"),
        ("max_model_len=512", "stray-argument", "--max_model_len 512"),
        ("' ' --seed 3", "stray-argument", "--seed 3"),
        ("--seed 3 4", "stray-argument", None),
        ("--dtype\xa0half", "stray-argument", "--dtype half"),
        ("--dtype bf16", "flag-value-invalid", "--dtype bfloat16"),
        ("--dtype torch.float16", "flag-value-invalid", "--dtype float16"),
        ("--dtype int8", "flag-value-invalid", ""),
        ("--gpu-memory-utilization 50", "flag-value-invalid", "--gpu-memory-utilization 0.5"),
        ("--gpu-memory-utilization 0,5", "flag-value-invalid", "--gpu-memory-utilization 0.5"),
        ("--max-model-len 1,024", "flag-value-invalid", "--max-model-len 1024"),
        ("--max-num-seqs 8.0", "flag-value-invalid", "--max-num-seqs 8"),
        ("-tp 0", "flag-value-invalid", ""),
        ("--seed", "flag-value-invalid", ""),
        (
            "--limit-mm-per-prompt image=2",
            "flag-value-invalid",
            """--limit-mm-per-prompt '{"image": 2}'""",
        ),
        ("--load-format safetensor", "flag-value-invalid", "--load-format safetensors"),
        ("--enable-log-outputs", "flags-conflict", "--enable-log-outputs --enable-log-requests"),
        ("--enable-auto-tool-choice", "flags-conflict", ""),
        ("-q awq", "quantization-flag-mismatch", ""),
        ("--load-format pt", "load-format-mismatch", ""),
        ("--load-format dummy", "dummy-weights", ""),
        ("--chat-template ./gone.jinja", "flag-path-missing", ""),
        ("--max-model-len 32k", "context-beyond-model", "--max-model-len 2048"),
    ],
)
def test_a_faulty_flag_is_found_and_rewritten(model, typed, code, meant):
    patient = Patient(model, typed)
    assert patient.codes == [code]
    assert patient.proposed_flags == meant


@pytest.mark.parametrize(
    "typed",
    [
        "--max_model_len=2K --enforce-eag -O2 -tp 1",
        "--max-model-len auto --disable-prefix-caching --served-model-name a b",
        "--compilation-config.mode 0 --mamba-backend triton --quantization None",
        "--enable-auto-tool-choice --tool-call-parser hermes --chat-template {{tools,messages}}",
        "--chat-template '{{ messages }}' --load-format safetensors",
        """--max-model-len 4096 --hf-overrides '{"max_position_embeddings": 4096}'""",
    ],
)
def test_flags_that_vllm_accepts_pass(model, typed):
    assert Patient(model, typed).codes == []


def test_a_near_spelling_with_the_opposite_meaning_is_not_taken(model):
    assert Patient(model, "--disable-log-stat5").proposed_flags == "--disable-log-stats"
    assert "disable" not in Patient(model, "--enable-log-stats").proposed_flags


def test_rope_scaling_keeps_the_models_own_theta(model):
    patient = Patient(model, """--rope-scaling '{"type": "linear", "factor": 2}'""")
    assert '"rope_theta": 50000, "rope_type": "linear", "factor": 2' in patient.proposed_flags


def test_a_kept_context_is_not_shortened(model):
    result = Patient(model, "--max-model-len 4096").check(keep=["context"])
    assert (result.status, result.command) == ("will-fail", [])


def test_a_taken_port_moves_and_a_free_one_stays(model):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = str(holder.getsockname()[1])
        patient = Patient(model, f"--host 127.0.0.1 --port {port}")
        assert patient.codes == ["port-in-use"]
        assert port not in patient.check().command
    assert patient.codes == []
