"""What an engine demands of the things that it loads besides the model."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from load_doctor.tools.engines.abilities import ParserClasses, ParserKind
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.host.environment import Environment
from load_doctor.tools.host.machine import Machine

PARSER_FLAGS: dict[ParserKind, str] = {
    "tool": "--tool-call-parser",
    "reasoning": "--reasoning-parser",
}
RANK_FLAG = "--max-lora-rank"


class LoraSupport(NamedTuple):
    refused: frozenset[str]
    """The keys of adapter_config.json that make it refuse an adapter which sets them."""
    applied: frozenset[str] = frozenset()
    """The optional keys that it implements."""
    saved_modules: tuple[str, ...] = ()
    """What `modules_to_save` may hold."""
    default_rank: int | None = None
    """The limit without --max-lora-rank. None if it takes the adapters' own rank."""
    exact_names: bool = False
    """Whether it matches tensors by their whole name, and refuses those that are not LoRA's."""


class Drafting(NamedTuple):
    kind: Literal["model", "head"] | None = None
    """A whole smaller model, or a head on the target's hidden states. None for anything else."""
    same_vocabulary: bool = True
    same_tokens: bool = False
    """Whether it also compares the tokens themselves, and not only how many there are."""
    revision: str | None = None


class Edit(NamedTuple):
    summary: str
    remove: tuple[str, ...] = ()
    add: tuple[str, ...] = ()


class Inspected(NamedTuple):
    """What an engine is told of a GGUF model and its machine, to judge an import."""

    metadata: Mapping[str, Any]
    end_token: Callable[[], str]
    token_id: Callable[[str], int | None]
    program: Path | None
    machine: Machine
    deep: bool


class Fault(NamedTuple):
    code: str
    cause: str
    fix: Edit | str
    """An edit, or advice."""
    tradeoff: bool = False
    certain: bool = True


class Extras:
    import_faults: Callable[[ParsedCommand, Inspected], Iterable[Fault]] | None = None
    runs_jinja = True
    """Whether it renders chats with the checkpoint's own template."""
    adapter_flags: tuple[str, ...] = ()
    reads_any_adapter_file = False
    tool_switch: str | None = None
    """The flag without which the tool parser is not used."""
    automatic_parser: str | None = None
    """The parser name that makes it choose one itself."""
    template_flag = "--chat-template"
    """The flag that takes the path of a Jinja file."""
    takes_template_text = True
    """Whether --chat-template may hold the template itself."""
    config_eos_stops = False
    """Whether config.json's eos_token_id counts when there is a generation_config.json."""
    stop_texts: tuple[str, ...] = ()
    """Tokens that always end a turn, whatever the checkpoint says."""

    def parser_classes(self, root: Path, kind: ParserKind) -> ParserClasses:
        return {}

    def lora(self, environment: Environment) -> LoraSupport | None:
        """None if it does not load adapters in PEFT's format."""
        return None

    def lora_edit(self, call: ParsedCommand, settings: Mapping[str, Any]) -> Edit | None:
        """The flags that an adapter with this config needs and the command lacks."""
        return None

    def knows_template(self, call: ParsedCommand, environment: Environment) -> bool | None:
        """Whether it accepts a --chat-template that is no file. None if that cannot be told."""
        return None

    def has_own_template(self, environment: Environment, config: Mapping[str, Any]) -> bool:
        """Whether it may format the chats of a multimodal model that brings no template."""
        return True

    def text_only(self, call: ParsedCommand) -> Edit | None:
        """How to serve a multimodal model without its processor."""
        return None

    def drafting(self, call: ParsedCommand) -> Drafting:
        return Drafting()

    def draft_edits(
        self, call: ParsedCommand, environment: Environment, other_vocabulary: bool
    ) -> Iterable[Edit]:
        """Ways around a draft model that cannot be used. The last one gives up speculation."""
        return ()
