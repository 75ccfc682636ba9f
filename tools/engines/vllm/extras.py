"""What vLLM demands of adapters, draft models, parsers and templates."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from load_doctor.tools.engines.abilities import ParserClasses, ParserKind
from load_doctor.tools.engines.extras import (
    Drafting,
    Edit,
    Extras,
    LoraSupport,
)
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.requested import json_option
from load_doctor.tools.engines.vllm.parsers import parser_classes
from load_doctor.tools.host.environment import Environment

SPECULATIVE = "--speculative-config"
_SHORTHANDS = {
    "method": "--spec-method",
    "model": "--spec-model",
    "num_speculative_tokens": "--spec-tokens",
}
# vLLM takes the method from the draft's name when the command leaves it open.
_NAMED_HEAD = re.compile("eagle-|eagle3|dflash|dspark", re.IGNORECASE)


def speculative_config(call: ParsedCommand) -> dict[str, object]:
    shorthands = {key: value for key, flag in _SHORTHANDS.items() if (value := call.value(flag))}
    given = json_option(call, SPECULATIVE) or {}
    return {key.replace("-", "_"): value for key, value in given.items()} | shorthands


def speculating(call: ParsedCommand, summary: str, config: dict[str, object] | None) -> Edit:
    """The edit that replaces every flag on speculation with one config."""
    flags = (SPECULATIVE, *_SHORTHANDS.values())
    used = tuple(a.typed for a in call.arguments if a.name.partition(".")[0] in flags)
    return Edit(summary, used, (SPECULATIVE, json.dumps(config)) if config else ())


class VllmExtras(Extras):
    adapter_flags = ("--lora-modules",)
    tool_switch = "--enable-auto-tool-choice"

    def parser_classes(self, root: Path, kind: ParserKind) -> ParserClasses:
        return parser_classes(root, kind)

    def lora(self, environment: Environment) -> LoraSupport:
        source = environment.text("vllm/lora/peft_helper.py")
        checks = re.search(r"(?s)def _validate_features.*?\n    def ", source)
        if checks is None:
            # What every release with that file refuses.
            refused = {"use_dora", "modules_to_save"}
            return LoraSupport(
                frozenset(refused), saved_modules=("classifier", "score"), default_rank=16
            )
        refused = set(re.findall(r"if self\.(\w+)", checks[0]))
        refused |= {"init_lora_weights"} if "init_lora_weights" in checks[0] else set()
        refused |= {"bias"} if "Adapter bias is not supported" in source else set()
        declared = set(re.findall(r"(?m)^    (\w+): ", source))
        saved = re.search(r"not in \[(.*?)\]", checks[0])
        modules = tuple(re.findall(r"\w+", saved[1])) if saved else ()
        return LoraSupport(frozenset(refused), frozenset(declared - refused), modules, 16, True)

    def knows_template(self, call: ParsedCommand, environment: Environment) -> bool | None:
        given = call.get("chat_template") or ""
        if set("{}\n") & set(given):
            return True
        bundled = environment.source("vllm/transformers_utils/chat_templates")
        return given in {path.name for path in bundled.iterdir()} if bundled else None

    def has_own_template(self, environment: Environment, config: Mapping[str, Any]) -> bool:
        fallbacks = environment.text("vllm/transformers_utils/chat_templates/registry.py")
        # The model's config selects a tokenizer mode, and so a renderer, for some architectures.
        source = fallbacks + environment.text("vllm/config/model.py")
        names = [config.get("model_type"), *(config.get("architectures") or ())]
        return not fallbacks or any(f'"{name}"' in source for name in names)

    def text_only(self, call: ParsedCommand) -> Edit | None:
        flag = "--language-model-only"
        return Edit("Serve text only", add=(flag,)) if flag in call.abilities.spellings else None

    def drafting(self, call: ParsedCommand) -> Drafting:
        config = speculative_config(call)
        method, model = config.get("method") or "draft_model", str(config.get("model"))
        # A bare dotted name is a proposer class to import.
        if method == "draft_model" and re.fullmatch(r"\[?ngram\]?|\w+(\.[A-Za-z_]\w*)+", model):
            return Drafting()
        if method not in ("draft_model", "eagle", "eagle3"):
            return Drafting()
        is_head = method != "draft_model" or _NAMED_HEAD.search(model)
        mixed = str(config.get("use_heterogeneous_vocab")).lower() == "true"
        revision = str(config["revision"]) if config.get("revision") else None
        return Drafting("head" if is_head else "model", not mixed, revision=revision)

    def draft_edits(
        self, call: ParsedCommand, environment: Environment, other_vocabulary: bool
    ) -> Iterator[Edit]:
        config, mixed = speculative_config(call), "use_heterogeneous_vocab"
        if other_vocabulary and mixed in environment.text("vllm/config/speculative.py"):
            summary = "Draft only the tokens that both models have; fewer drafts are accepted"
            yield speculating(call, summary, config | {mixed: True})
        count = config.get("num_speculative_tokens") or 3
        lookup = {"method": "ngram", "num_speculative_tokens": count, "prompt_lookup_max": 4}
        summary = (
            "Draft by n-gram lookup instead, which only speeds up text that repeats the prompt"
        )
        yield speculating(call, summary, lookup)
        yield speculating(call, "Serve without speculative decoding", None)
