import re

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from load_doctor.agent.result import ErrorLine, Result
from load_doctor.render.markdown import diagnosis, link, prose
from load_doctor.tools.domain.findings import Finding, Fix, Similar
from load_doctor.tools.domain.report import Report

PIECES = ["`", "```", "~~~", "\n", "\r", " ", "\\", "(", ")", "[", "]", ".", ":", "*", "_", "'"]
PIECES += ["@ada", "#12", "GH-12", "![a](b)", "<img src=b>", "<!--", "&#64;", "www.example.com"]
PIECES += ["https://example.com", "word", "$", "|", "-", "\u2028", '"']
ISSUE = "https://git.example.com/acme/engine/issues/1"
LIVE = re.compile(r"[@#$]|GH-\d|www\.|://")


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_text_leaves_its_code_mentions_anyone_or_embeds_anything(text):
    fix = Fix(kind="args", safety="safe", summary=text, command=f"x {text}")
    finding = Finding(code="c", family="memory", confidence="possible", cause=text, fixes=[fix])
    similar = Similar(title=f"x {text}", url=ISSUE)
    error = ErrorLine(message=text)
    result = Result(status="explained", error=error, findings=[finding], similar=[similar])
    blocks = MarkdownIt().parse(diagnosis(result, Report(command=["vllm", text])))

    assert [block.type for block in blocks].count("fence") == 3
    assert "html_block" not in [block.type for block in blocks]
    spans = [span for block in blocks for span in block.children or []]
    assert not {"image", "html_inline"} & {span.type for span in spans}
    assert [span.attrs["href"] for span in spans if span.type == "link_open"] == [ISSUE]
    assert not [span for span in spans if span.type == "text" and LIVE.search(span.content)]


def test_a_sentence_stays_readable():
    said = "Set --max-model-len (or `max_model_len`) to 4,096; the ranks' 0.9 isn't enough."
    assert prose(said) == said.replace("--max-model-len", "`--max-model-len`")


def test_a_link_leaves_no_trace_on_the_thread_that_it_names():
    assert "](https://redirect.github.com/a/b/issues/3 " in link("https://github.com/a/b/issues/3")
