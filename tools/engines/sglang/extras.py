"""What SGLang demands of adapters, draft models, parsers and templates."""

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
from load_doctor.tools.engines.requested import values
from load_doctor.tools.engines.sglang.parsers import parser_classes
from load_doctor.tools.host.environment import Environment

_TARGETS = "--lora-target-modules"
_FUSED = {"qkv_proj": ("q_proj", "k_proj", "v_proj"), "gate_up_proj": ("gate_proj", "up_proj")}


def _fused(modules: Any) -> set[str]:
    names = (str(module).rpartition(".")[2] for module in modules)
    return {next((f for f, parts in _FUSED.items() if name in parts), name) for name in names}


class SglangExtras(Extras):
    adapter_flags = ("--lora-paths",)
    automatic_parser = "auto"
    reads_any_adapter_file = True
    takes_template_text = False
    config_eos_stops = True
    stop_texts = ("<|eom_id|>", "<|content_model_end_sampling|>", "<|ifm|im_end|>")

    def parser_classes(self, root: Path, kind: ParserKind) -> ParserClasses:
        return parser_classes(root, kind)

    def lora(self, environment: Environment) -> LoraSupport:
        manager = environment.text("sglang/srt/lora/lora_manager.py")
        refusals = {"use_dora": "support DoRA", "added_tokens": "adapters that add tokens"}
        refusals["target_modules"] = "does not recognize target_modules"
        read = re.findall(
            r'hf_config(?:\[|\.get\()"(\w+)"', environment.text("sglang/srt/lora/lora_config.py")
        )
        refused = frozenset(key for key, message in refusals.items() if message in manager)
        return LoraSupport(refused, frozenset(read) - refused)

    def lora_edit(self, call: ParsedCommand, settings: Mapping[str, Any]) -> Edit | None:
        wanted, given = settings.get("target_modules"), values(call, _TARGETS)
        if not given or given == ("all",) or not isinstance(wanted, list):
            return None
        lacking = _fused(wanted) - _fused(given)
        # The other names have aliases, which differ from model to model.
        lacking &= {*_FUSED, "o_proj", "down_proj"}
        summary = f"Add {' and '.join(sorted(lacking))} to {_TARGETS}"
        return Edit(summary, add=(_TARGETS, *given, *sorted(lacking))) if lacking else None

    def knows_template(self, call: ParsedCommand, environment: Environment) -> bool | None:
        modules = ("parser/conversation", "conversation", "parser/python_chat_template")
        source = "".join(environment.text(f"sglang/srt/{module}.py") for module in modules)
        return f'"{call.get("chat_template")}"' in source if source else None

    def drafting(self, call: ParsedCommand) -> Drafting:
        method = (call.value("--speculative-algorithm") or "").upper()
        revision = call.value("--speculative-draft-model-revision")
        if method == "STANDALONE":
            return Drafting("model", same_tokens=True, revision=revision)
        return Drafting("head" if method in ("EAGLE", "EAGLE3") else None, revision=revision)

    def draft_edits(
        self, call: ParsedCommand, environment: Environment, other_vocabulary: bool
    ) -> Iterator[Edit]:
        used = tuple(a.typed for a in call.arguments if a.name.startswith("--speculative-"))
        yield Edit("Serve without speculative decoding", used)
