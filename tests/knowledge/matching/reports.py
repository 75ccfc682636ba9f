"""Builds invented reports around the engines' real module paths."""

from load_doctor.knowledge.matching.explain import explain_report
from load_doctor.tools.logs.read import read_text

VLLM = "INFO 11-03 08:00:01 [api_server.py:9] vLLM API server version {}\n"
SGLANG = "sglang=={}\n"
ODD = "IndexError: tuple index out of range"


def traceback(error, *frames):
    """Each frame is `path:function`, outermost first."""
    lines = [
        '  File "/env/site-packages/{}", line 7, in {}\n'.format(*frame.split(":"))
        for frame in frames
    ]
    return "".join(["Traceback (most recent call last):\n", *lines, error, "\n"])


def vllm(options, log="", version="0.33.0", before=""):
    return f"{before}\n$ vllm serve acme/chat {options}\n{VLLM.format(version)}{log}"


def sglang(options, log="", version="0.5.19", before=""):
    command = f"python -m sglang.launch_server --model-path acme/chat {options}"
    return f"{before}\n{SGLANG.format(version)}$ {command}\n{log}"


def explain(text):
    return explain_report(read_text(text))


def first(text):
    return explain(text).findings[0]


def advice(text):
    return [
        f"{f.summary} {f.command or ''}" for found in explain(text).findings for f in found.fixes
    ]
