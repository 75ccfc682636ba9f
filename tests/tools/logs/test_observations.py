import pytest

from load_doctor.tools.logs.observations import observations
from load_doctor.tools.logs.prose import first_broken, working_release
from load_doctor.tools.logs.read import read_text
from load_doctor.tools.logs.trouble import trouble_in


@pytest.mark.parametrize(
    ("sentence", "trouble"),
    [
        ("Every prompt gets empty completions.", "garbage"),
        ("It repeats one word to the end.", "garbage"),
        ("The ranks stop making progress.", "hang"),
        ("The pod cannot start on these nodes.", "failure"),
        ("There is no crash and no garbage.", None),
        ("That patch fixes the hang.", None),
        ("Its poems are a little dull.", None),
    ],
)
def test_the_kind_of_trouble(sentence, trouble):
    assert trouble_in(sentence) == trouble


def test_each_clause_has_its_own_verdict():
    seen = observations("It crashes on Vulkan (fine on the CPU). It still dies with MTP off.")
    assert seen.failing == ("It crashes on Vulkan",)
    assert seen.working == ("(fine on the CPU).",)
    assert seen.ruled_out == ("It still dies with MTP off.",)


def test_a_start_is_no_success_when_the_replies_are_wrong():
    assert not observations("With EAGLE it loads fine, but all it writes is gibberish.").working


@pytest.mark.parametrize(
    ("sentence", "release"),
    [
        ("I cannot get it to happen before; it is not reproducible on vLLM 0.30.0.", "0.30.0"),
        ("All is fine up to build 9001.", "b9001"),
        ("All is fine with flashinfer 0.6.1.", None),
    ],
)
def test_the_release_that_works(sentence, release):
    assert working_release(sentence) == release


@pytest.mark.parametrize(
    ("sentence", "release"),
    [
        ("Beginning with build 9100 it crashes.", "b9100"),
        ("It crashes after updating the image.", ""),
        ("It crashes after updating the GPU driver.", None),
        ("It crashes, and this is not a regression.", None),
    ],
)
def test_the_release_with_which_it_began(sentence, release):
    assert first_broken(sentence) == release


def test_a_title_yields_to_the_error_that_it_tells_of():
    text = "Eval bug: it crashes with a CUDA error at once\nCUDA error: misaligned address"
    assert str(read_text(text).error) == "CUDA error: misaligned address"


@pytest.mark.parametrize(
    "launch",
    [
        "llama-server.exe ^\n  -m a.gguf ^\n  --split-mode row",
        "llama-server --models-preset all.ini\n[chat]\nmodel = a.gguf\nsplit-mode = row\n",
        "srv load: spawning server instance with args:\nsrv load: --split-mode\nsrv load: row",
    ],
)
def test_llamacpp_s_other_ways_to_give_options(launch):
    assert read_text(launch).options["--split-mode"] == "row"


def test_the_engine_is_the_first_that_is_named():
    assert read_text("In SGLang it loops. vLLM is fine, and so is an old vLLM.").engine == "sglang"


@pytest.mark.parametrize(("gone", "works"), [("crash", True), ("worker", False)])
def test_only_a_trouble_that_is_gone_counts_as_working(gone, works):
    assert bool(observations(f"With -fa off the {gone} is gone.").working) is works


@pytest.mark.parametrize(
    ("sentence", "works"),
    [
        ("Unpack it into a clean directory.", False),
        ("The script passes a larger limit.", False),
        ("Change the working directory to the model.", False),
        ("With one GPU the output is clean.", True),
        ("With one GPU it passes the test.", True),
    ],
)
def test_only_a_word_about_the_outcome_says_that_it_works(sentence, works):
    assert bool(observations(sentence).working) == works
