"""What a Modelfile promises, how it is tried on a server of its own, and how that is asked."""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.service import Adapter, Service
from load_doctor.tools.engines.api import Api, Body, Scores
from load_doctor.tools.engines.ollama.modelfile import instruction
from load_doctor.tools.engines.ollama.store import is_name, stored_model
from load_doctor.tools.engines.parsed import ParsedCommand

MOST_ALTERNATIVES = 20
_BASE = "base"
# The client draws a spinner without end, so only its error is shown. The server lists the newest
# model first, by the second.
_TRIAL = """
step() { "$ollama" "$@" 2>"$HOME/said" || { echo; grep -ao 'Error: .*' "$HOME/said"; exit 1; }; }
ollama=$1
"$ollama" serve &
until "$ollama" list >/dev/null 2>&1; do kill -0 $! || exit 1; sleep 0.2; done
if [ -e "$HOME/base" ]; then step create base -f "$HOME/base"; sleep 1; fi
step create trial -f "$HOME/trial"
[ "$2" = embed ] || step run trial ""
touch "$HOME/ready"
wait
"""


def requested(call: ParsedCommand, metadata: Mapping[str, Any]) -> Service:
    adapter, template = call.value("--ADAPTER"), call.value("--TEMPLATE")
    pools = metadata.get(f"{metadata.get('general.architecture')}.pooling_type")
    trained = metadata.get(f"{metadata.get('general.architecture')}.context_length")
    # Ollama converts a folder of safetensors itself.
    is_gguf = adapter and not call.command.path(adapter).is_dir()
    return Service(
        task="embed" if pools else "generate" if metadata else None,
        chat_evidence="the Modelfile has a template" if template else "",
        template=template,
        adapters=(Adapter("0", adapter),) if adapter and is_gguf else (),
        context=min(call.number("context"), trained) or None if type(trained) is int else None,
    )


def trial_command(call: ParsedCommand, port: int, folder: Path, embeds: bool) -> Command:
    """The store is in `folder`. A model of the user's store is linked into it, and never pulled."""
    lines = {}
    for argument in call.arguments:
        value = "".join(argument.values)
        is_path = argument.name.startswith(("--FROM", "--ADAPTER"))
        if is_path and (call.command.path(value).exists() or not is_name(value)):
            value = str(call.command.path(value))
        elif argument.name.startswith("--FROM"):
            _link(value, call.command.environ(), folder / "models")
        lines[argument.name] = instruction([argument.typed, value]) + "\n"
    (folder / "trial").write_text("".join(lines.values()), "utf-8")
    if lines.pop("--ADAPTER", None):
        (folder / _BASE).write_text("".join(lines.values()), "utf-8")
    env = {"HOME": str(folder), "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_NO_CLOUD": "1"}
    env |= {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NOPRUNE": "1", "OLLAMA_KEEP_ALIVE": "-1"}
    argv = ["sh", "-c", _TRIAL, "sh", call.command.argv[0], "embed" if embeds else "generate"]
    return Command(argv=argv, env={**call.command.env, **env}, cwd=call.command.cwd)


def _link(name: str, environ: Mapping[str, str], store: Path) -> None:
    if (stored := stored_model(name, environ)) is None:
        raise DoctorError(f"{name} is not in Ollama's store; run `ollama pull {name}` first")
    manifest = store / stored.manifest.relative_to(stored.store)
    for folder in (manifest.parent, store / "blobs"):
        folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(stored.manifest, manifest)
    for path in {layer.path for layer in stored.layers()}:
        (store / "blobs" / path.name).symlink_to(path.absolute())


class OllamaApi(Api):
    """It has no route that tokenizes, so characters stand for the tokens of a rendered prompt."""

    def tokenize(self, text: str, special: bool = True) -> list[int]:
        raise LookupError("Ollama has no route that tokenizes")

    def detokenize(self, tokens: Sequence[int]) -> str:
        return "".join(map(chr, tokens))

    def render(self, chat: Body) -> list[int]:
        reply = self.post("/api/chat", {**chat, "stream": False, "_debug_render_only": True})
        return list(map(ord, reply["_debug_info"]["rendered_template"]))

    def score(self, text: str, options: Mapping[str, Any] = {}) -> Scores:
        """It neither scores a prompt nor forces a token, but it lists the likeliest next ones.

        A word that is not among them is given the last one's score, which is its upper bound.
        """
        step: Body = {
            "raw": True,
            "stream": False,
            "logprobs": True,
            "top_logprobs": MOST_ALTERNATIVES,
        }
        step |= {"options": {"num_predict": 1, "stop": []}, **options}
        words = [found.end() for found in re.finditer(r"\w+|[^\w\s]", text)]
        scores, at = [], words[0]
        while at < words[-1]:
            reply = self.post("/api/generate", {"prompt": text[:at], **step})
            # There is none if the model ends the text here.
            listed = [t for first in reply.get("logprobs", [])[:1] for t in first["top_logprobs"]]
            fitting = [t for t in listed if t["token"].strip() and text.startswith(t["token"], at)]
            chosen = fitting[:1] or listed[-1:]
            scores += [(at, token["logprob"]) for token in chosen]
            at = (
                at + len(fitting[0]["token"]) if fitting else next(end for end in words if end > at)
            )
        return scores or [(0, float("-inf"))]

    def selecting(self, adapter: Adapter | None) -> Body:
        return {} if adapter else {"model": _BASE}

    def loaded_adapters(self) -> list[str]:
        return ["0"] if "\nADAPTER " in self.post("/api/show", {})["modelfile"] else []

    def context(self) -> int | None:
        lengths = (model.get("context_length") for model in self.get("/api/ps")["models"])
        return next(lengths, None)
