import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from load_doctor.tools.secrets import has_secret, mask, printable

SECRET = "Zq7" * 12
PLACES = [
    "hf_{}",
    "ghp_{}",
    "sk-proj-{}",
    "HF_TOKEN={}",
    "export OPENAI_API_KEY='{}'",
    "--api-key {} --port 1",
    "--hf-token \\\n  {}",
    "['--api-key', '{}']",
    "'api_key': ['{}', 'other']",
    '{{\\"password\\": \\"{}\\"}}',
    "Authorization: Bearer {}",
    "https://me:{}@example.com/model",
    "https://example.com/shard?X-Amz-Signature={}&part=1",
    "-----BEGIN PRIVATE KEY-----\n{}",
]


@pytest.mark.parametrize("length", [1, 20])
@pytest.mark.parametrize("place", PLACES)
def test_a_secret_is_masked_whole_and_once(place, length):
    masked = mask(place.format(SECRET * length))
    assert "Zq7" not in masked
    assert not has_secret(masked)


@pytest.mark.parametrize(
    "text",
    [
        "max_num_batched_tokens=8192, eos_token='</s>', hf_token=None",
        "--tokenizer acme/chat --api-key $KEY",
        "check your HF_TOKEN: the model is gated",
        "unexpected token: 151643",
        "hf_overrides={}",
    ],
)
def test_what_only_looks_like_one_stays(text):
    assert mask(text) == text


def test_an_escape_neither_acts_nor_hides_a_secret():
    text = f"\x1b]0;title\x07a\x1b[2J\u202e hf_\x1b[0m{SECRET} [bold]b"
    assert printable(text) == "a hf_*** [bold]b"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(), st.sampled_from(PLACES), st.text())
def test_no_surrounding_lines_unmask_a_secret(before, place, after):
    shown = printable(f"{before}\n\n{place.format(SECRET)}\n{after}")
    assert SECRET not in shown
    assert "\x1b" not in shown
