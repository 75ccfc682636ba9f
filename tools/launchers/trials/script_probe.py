"""Runs the user's Python script in the engine's interpreter, and reports on its one engine call.

Run as `python script_probe.py REQUEST SCRIPT ARGUMENT...`. It imports the standard library alone.
"""

from __future__ import annotations

import ast
import builtins
import json
import os
import sys
import types
from pathlib import Path
from typing import Any

HOOK = "_load_doctor_call"


def score(model: Any, text: str) -> list[float | None]:
    """The log-probability of each token of the text."""
    if type(model).__module__.startswith("sglang"):
        reply = model.generate(
            text, {"max_new_tokens": 1}, return_logprob=True, logprob_start_len=0
        )
        return [entry[0] for entry in reply["meta_info"]["input_token_logprobs"]]
    asked = sys.modules["vllm"].SamplingParams(max_tokens=1, prompt_logprobs=0)
    [reply] = model.generate([text], asked, use_tqdm=False)
    pairs = zip(reply.prompt_token_ids, reply.prompt_logprobs)  # noqa: B905 (Python may be 3.9)
    return [ranked[token].logprob if ranked else None for token, ranked in pairs]


def measure(model: Any, request: dict[str, Any]) -> dict[str, Any]:
    config = getattr(getattr(model, "llm_engine", None), "model_config", None)
    if getattr(config, "runner_type", None) == "pooling":
        replies = model.embed(request["sentences"], use_tqdm=False)
        return {"vectors": [list(reply.outputs.embedding) for reply in replies]}
    if getattr(getattr(model, "server_args", None), "is_embedding", False):
        return {"vectors": [reply["embedding"] for reply in model.encode(request["sentences"])]}
    return {"scores": score(model, request["text"])}


def main() -> None:
    request, seen = json.loads(sys.argv[1]), dict[str, Any]()
    path = Path(sys.argv[2]).absolute()

    def note(**found: Any) -> None:
        seen.update(found)
        Path(request["reply"]).write_text(json.dumps(seen, default=str))

    def call(engine: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if request["learn"]:
            note(arguments=arguments, keywords=keywords, env=dict(os.environ), cwd=str(Path.cwd()))
            os._exit(0)
        model = engine(*arguments, **keywords)
        if not seen:
            note(loaded=True)
            try:
                note(**measure(model, request) if request["text"] else {})
            except Exception as error:
                note(problem=repr(error))
        return model

    tree = ast.parse(path.read_bytes(), str(path))
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    # In `LLM(...).generate(...)` both calls start at one place, and the inner one comes last.
    node = [c for c in calls if [c.lineno, c.col_offset] == request["place"]][-1]
    node.func, node.args = (
        ast.copy_location(ast.Name(HOOK, ast.Load()), node),
        [node.func, *node.args],
    )
    setattr(builtins, HOOK, call)
    # Workers that are spawned import the main module again by its file, and find the script.
    script = types.ModuleType("__main__")
    script.__file__, sys.argv = str(path), sys.argv[2:]
    sys.modules[HOOK], sys.modules["__main__"] = sys.modules["__main__"], script
    sys.path[0] = str(path.resolve().parent)
    exec(compile(tree, str(path), "exec", dont_inherit=True), vars(script))


if __name__ == "__main__":
    main()
