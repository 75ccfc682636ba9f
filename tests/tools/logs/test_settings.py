import pytest

from load_doctor.tools.logs.read import read_text

WANTED = {"--max-num-seqs": "8", "--kv-cache-dtype": "fp8", "--enforce-eager": ""}


@pytest.mark.parametrize(
    "text",
    [
        "vllm serve a/b --max_num_seqs=8 \\\n  --kv-cache-dtype fp8 --enforce-eager",
        "docker run --gpus all -p 1:1 vllm/vllm-openai --max-num-seqs 8 --kv-cache-dtype fp8"
        " --enforce-eager",
        "non-default args: {'max_num_seqs': 8, 'kv_cache_dtype': 'fp8', 'enforce_eager': True}",
        'llm = LLM(\n  max_num_seqs=8,  # few\n  kv_cache_dtype="fp8",\n  enforce_eager=True,\n)',
        "args:\n  - --max-num-seqs=8\n  - --kv-cache-dtype fp8\n  - --enforce-eager",
        "My flags are `--max-num-seqs 8 --kv-cache-dtype fp8 --enforce-eager` as usual.",
    ],
)
def test_options_are_read_however_the_launch_is_shown(text):
    assert read_text(text).options == WANTED


def test_a_variable_is_set_by_an_assignment_and_not_by_advice():
    text = "export VLLM_A_B=1\n$ NCCL_C_D=x vllm serve a/b\nValueError: Please set VLLM_E_F=1."
    assert read_text(text).variables == {"VLLM_A_B": "1", "NCCL_C_D": "x"}


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("The image has vLLM `0.25.2` in it.", "0.25.2"),
        ("llama-server --version\nversion: 0.1.2-dev (build 10488, commit 9d77fa1)", "b10488"),
    ],
)
def test_a_version_is_read_from_markdown_and_from_a_build_line(text, version):
    assert read_text(text).version == version


@pytest.mark.parametrize(("box", "newest"), [("x", True), (" ", False)])
def test_a_ticked_box_says_that_the_release_is_the_newest(box, newest):
    assert read_text(f"- [{box}] It persists in the latest version.").claims_newest == newest
