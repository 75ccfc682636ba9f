"""The tokens and chat templates that a checkpoint stores, in Transformers' files or in GGUF."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from load_doctor.tools.cached import cached, edition, library
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.files import TEXT_LIMIT
from load_doctor.tools.checkpoint.formats import gguf
from load_doctor.tools.checkpoint.hub import HubError
from load_doctor.tools.tokenizer.rendering import Rendering, render
from load_doctor.tools.tokenizer.round_trip import alphabet_only, round_trip

FILE, SETTINGS, JINJA = "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"
_ADDED = "added_tokens.json"
_TOKENS = "tokenizer.ggml.tokens"
TEMPLATE_LIMIT = 1 << 20
T = TypeVar("T")


class Template(NamedTuple):
    where: str
    """The file or flag that gives it."""
    text: str
    for_tools: str = ""
    """The variant named `tool_use`, if there is one."""


class Outline(NamedTuple):
    """tokenizer.json without its tokens and merges."""

    parses: bool = False
    steps: Mapping[str, Any] = {}
    has_vocabulary: bool = False


@cache
def _edition() -> object:
    return *map(edition, sorted(Path(__file__).parent.glob("*.py"))), library("tokenizers")


@dataclass(frozen=True, eq=False, repr=False)
class Tokenizer:
    checkpoint: Checkpoint

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.checkpoint.document(SETTINGS).data

    @cached_property
    def pipeline(self) -> dict[str, Any]:
        """tokenizer.json, unless it would have to be downloaded."""
        entry = self.checkpoint.files.get(FILE)
        return self.checkpoint.document(FILE).data if entry and not entry.remote else {}

    @cached_property
    def outline(self) -> Outline:
        """Cached on disk: a large tokenizer.json takes longer to parse than a check to run."""

        def read() -> Outline:
            steps = {key: value for key, value in self.pipeline.items() if key != "model"}
            return Outline(bool(self.pipeline), steps, bool(self._listed))

        return self._by_content("outline", Outline, read) or Outline()

    def _by_content(self, what: str, shape: object, read: Callable[[], T]) -> T | None:
        """What follows from the bytes of tokenizer.json alone. None if they are not at hand."""
        entry, once = self.checkpoint.files.get(FILE), self.checkpoint.once
        if entry is None or entry.remote or entry.awaited or entry.size > TEXT_LIMIT:
            return None
        with suppress(OSError, HubError):
            digest = once(("sha256", entry.key), lambda: hashlib.sha256(entry.read()).hexdigest())
            key = (what, digest, _edition())
            return once(
                key, lambda: cached("tokenizers", key, shape, read, lambda _: self.pipeline)
            )
        return None

    @property
    def damaged(self) -> str | None:
        """The name of a JSON file that does not parse."""
        local = (
            n for n in (SETTINGS, FILE) if (e := self.checkpoint.files.get(n)) and not e.remote
        )
        return next((name for name in local if self.checkpoint.document(name).damage), None)

    @cached_property
    def added(self) -> dict[str, int]:
        stated, old = self.settings.get("added_tokens_decoder"), self.checkpoint.document(_ADDED)
        listed = [*stated.items()] if isinstance(stated, dict) else []
        listed += [(t.get("id"), t) for t in self.outline.steps.get("added_tokens") or ()]
        found = {t["content"]: int(n) for n, t in listed if isinstance(t, dict) and "content" in t}
        return found or old.data

    @property
    def _listed(self) -> Any:
        model = self.pipeline.get("model")
        is_model = isinstance(model, dict) and ("type" in model or "merges" in model)
        return model.get("vocab") if model and is_model else None

    @cached_property
    def vocabulary(self) -> Mapping[str, int]:
        """Every token with its id. Empty if that is not known."""
        listed = self._listed
        if isinstance(listed, list):
            listed = {token: number for number, (token, _) in enumerate(listed)}
        return listed | self.added if listed else {}

    @property
    def has_vocabulary(self) -> bool:
        return self.outline.has_vocabulary

    def id_of(self, token: str) -> int | None:
        return self.added[token] if token in self.added else self.vocabulary.get(token)

    @cached_property
    def special_tokens(self) -> dict[str, str]:
        """The text of bos_token, eos_token and the like."""
        # Transformers reads special_tokens_map.json only for saves older than added_tokens_decoder.
        old = self.checkpoint.document("special_tokens_map.json").data
        merged = (
            old | self.settings
            if self.settings.get("added_tokens_decoder")
            else self.settings | old
        )
        texts = {k: v.get("content") if isinstance(v, dict) else v for k, v in merged.items()}
        return {k: v for k, v in texts.items() if k.endswith("_token") and isinstance(v, str)}

    def text(self, name: str) -> str:
        entry = self.checkpoint.files.get(name)
        with suppress(OSError, HubError):
            key = ("template", entry and (entry.path, entry.remote, entry.text))
            if entry and key not in self.checkpoint.memo:
                self.checkpoint.memo[key] = entry.read(0, TEMPLATE_LIMIT).decode(errors="replace")
            return str(self.checkpoint.memo.get(key, ""))
        return ""

    @cached_property
    def template(self) -> Template | None:
        if JINJA in self.checkpoint.files:
            return Template(JINJA, text) if (text := self.text(JINJA)) else None
        for name in (SETTINGS, "chat_template.json", "processor_config.json"):
            stored = self.checkpoint.document(name).data.get("chat_template")
            if isinstance(stored, list):
                stored = {v.get("name"): v.get("template") for v in stored if isinstance(v, dict)}
            if stored and isinstance(stored, dict):
                default = stored.get("default") or next(iter(stored.values()))
                return Template(name, str(default), str(stored.get("tool_use", "")))
            if stored:
                return Template(name, str(stored))
        return None

    def render(self, template: str) -> Rendering:
        return render(template, tuple(self.special_tokens.items()))

    @cached_property
    def alphabet(self) -> dict[str, Any] | None:
        return None if "auto_map" in self.settings else alphabet_only(self.pipeline)

    @cached_property
    def returned(self) -> str | None:
        """What a sample text comes back as once it is encoded and decoded, if that can be tried."""

        def read() -> str | None:
            return round_trip(self.alphabet) if self.alphabet else None

        if "auto_map" in self.settings:
            return None
        return self._by_content("round trip", str | None, read)

    @property
    def prefix(self) -> list[str]:
        """The special tokens that the post-processor puts before every text."""
        step = self.outline.steps.get("post_processor") or {}
        pieces = (p for inner in step.get("processors", [step]) for p in inner.get("single", ()))
        return [p["SpecialToken"]["id"] for p in takewhile(lambda p: "SpecialToken" in p, pieces)]

    def splits_with(self, step: str) -> bool:
        """Whether the normalizer or the pre-tokenizer mentions a step, such as ByteLevel."""
        steps = [self.outline.steps.get(name) for name in ("normalizer", "pre_tokenizer")]
        return f'"{step}"' in json.dumps(steps, ensure_ascii=False)


class GgufTokenizer(Tokenizer):
    @cached_property
    def metadata(self) -> Mapping[str, Any]:
        loaded = self.checkpoint.loaded
        return self.checkpoint.weights[loaded[0]].metadata if loaded else {}

    @cached_property
    def tokens(self) -> list[str]:
        """Empty for a file on the Hub, since they take megabytes."""
        listed, memo = self.metadata.get(_TOKENS), self.checkpoint.memo
        if not isinstance(listed, gguf.Array) or listed.type != "str":
            return []
        entry = self.checkpoint.files[self.checkpoint.loaded[0]]
        key = ("tokens", entry.key)
        if key not in memo and not entry.remote:
            with suppress(OSError, KeyError):
                memo[key] = gguf.strings(entry, _TOKENS)
        return list(memo.get(key, ()))

    @cached_property
    def vocabulary(self) -> Mapping[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    @property
    def has_vocabulary(self) -> bool:
        return bool(self.tokens)

    @cached_property
    def special_tokens(self) -> dict[str, str]:
        ids = {
            role: self.metadata.get(f"tokenizer.ggml.{role}_token_id") for role in ("bos", "eos")
        }
        known = {role: n for role, n in ids.items() if type(n) is int and 0 <= n < len(self.tokens)}
        return {f"{role}_token": self.tokens[number] for role, number in known.items()}

    @cached_property
    def template(self) -> Template | None:
        text, tools = (self.metadata.get(f"tokenizer.chat_template{v}") for v in ("", ".tool_use"))
        return Template(self.checkpoint.loaded[0], str(text), str(tools or "")) if text else None
