"""Encodes and decodes a text with the pipeline of a tokenizer.json."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

SAMPLE = "Hello, World: it costs 42 now.\nNext line"


def alphabet_only(stored: Mapping[str, Any]) -> dict[str, Any] | None:
    """A BPE tokenizer without its merges, or None for another kind.

    Merges only decide how a text is split, not whether it comes back, and without them even the
    largest vocabulary loads in milliseconds.
    """
    model = stored.get("model")
    if not isinstance(model, dict) or model.get("type") != "BPE":
        return None
    affixes = (model.get(key) or "" for key in ("continuing_subword_prefix", "end_of_word_suffix"))
    longest = 1 + sum(map(len, affixes))
    vocab = {t: n for t, n in model["vocab"].items() if len(t) <= longest or t.startswith("<")}
    unused: dict[str, Any] = {"added_tokens": []}
    unused |= dict.fromkeys(("post_processor", "truncation", "padding"))
    return {**stored, **unused, "model": {**model, "vocab": vocab, "merges": []}}


def round_trip(tokenizer: Mapping[str, Any]) -> str | None:
    """What `SAMPLE` comes back as. None if the tokenizers library cannot run this tokenizer."""
    from tokenizers import Tokenizer

    # The library raises plain Exception.
    with suppress(Exception):
        loaded = Tokenizer.from_str(json.dumps(tokenizer))
        return str(loaded.decode(loaded.encode(SAMPLE).ids)).strip(" ")
    return None
