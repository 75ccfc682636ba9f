"""Files besides the model that a llama.cpp command names."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.PATH
CODES = {
    "side-file-missing": "A projector, adapter, draft model or other named file does not exist.",
    "template-given-as-path": "llama.cpp would take a template's path for the template itself.",
}
_FILES = {
    "--mmproj": "multimodal projector",
    "--model-draft": "draft model",
    "--chat-template-file": "chat template",
    "--api-key-file": "file of API keys",
    "--grammar-file": "grammar",
    "--json-schema-file": "schema",
}


def check(facts: Facts) -> Iterator[Finding]:
    call = facts.call
    if (
        not facts.engine.loader.uses_ggml
        or facts.checkpoint.source.problem
        or not facts.machine.here
    ):
        return
    for flag, what in _FILES.items():
        name = call.value(flag)
        if name and not facts.exists(name):
            # Dropping the flag would change what is served, so that is left to the user.
            fix = advice("args", f"Give {flag} the file's real path")
            beside = str(facts.checkpoint.path(name) or "")
            if beside and facts.exists(beside):
                fix = edit_args(f"Use {beside}, beside the model", add=[flag, beside])
            cause = f"The {what} {name} does not exist"
            yield finding("side-file-missing", "access", cause, [f"command: {flag} {name}"], [fix])
    path = call.get("chat_template") or ""
    if call.argument("chat_template") and path.endswith((".jinja", ".j2")) and facts.exists(path):
        fix = edit_args("Read it as a file", ["--chat-template"], ["--chat-template-file", path])
        cause = f"--chat-template takes a template's text, so every chat would be the word {path}"
        yield finding("template-given-as-path", "tokenizer", cause, [f"command: {path}"], [fix])
