"""What one release of an engine accepts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from load_doctor.tools.engines.arguments import Flag

ParserKind = Literal["tool", "reasoning"]
ParserClasses = dict[str, tuple[str, str]]
"""By the name that a command gives it: the module and the class of a parser."""


@dataclass(frozen=True)
class Needs:
    """What the kernels of a quantization method run on."""

    capability: int
    """The least compute capability, as 80 for 8.0."""
    dtypes: tuple[str, ...]


class Abilities(BaseModel, frozen=True):
    """An empty field means that it could not be read."""

    version: str | None = None
    flags: list[Flag] = []
    variables: list[str] = []
    """The environment variables with its own prefix that its source names."""
    architectures: list[str] = []
    dropped_architectures: dict[str, str] = {}
    """Each with the last version that had it."""
    plugin_architectures: dict[str, str] = {}
    """Each with the address of the plugin that it moved to."""
    own_model_types: list[str] = []
    """The `model_type` values for which it brings a config class."""
    transformers_types: dict[str, str] = {}
    """Those that its Transformers knows, each with its causal model's class, or ""."""
    quantizations: list[str] = []
    quantization_needs: dict[str, Needs] = {}
    deprecated_quantizations: list[str] = []
    tool_parsers: list[str] = []
    reasoning_parsers: list[str] = []
    load_formats: list[str] = []
    plugins: list[str] = []
    """Installed plugins, which may add flags, architectures and formats."""
    needs_positional_model: bool = False
    """Whether its `serve` command refuses the flag for the model."""
    runs_on_cpu: bool = False
    prefers_stored_head: bool = False
    """Whether it reads a stored output matrix although the config ties it to the embedding."""
    skips_fused_experts: list[str] = []
    """The model types whose loader skips experts that are fused into one tensor."""
    retired: dict[str, str] = {}
    """Flags and variables that it recognizes only to refuse them, each with its own advice."""
    library_words: list[str] = []
    """Of a compiled engine: the last word of each string in its library."""
    pins: dict[str, str] = {}
    """Of a published release: the versions that it requires of torch, Transformers and kernels."""
    published: bool = False
    """Whether this comes from the table of releases, and not from an installation."""

    @cached_property
    def model_types(self) -> dict[str, str]:
        """Every `model_type` that it can read. Empty if its Transformers is not known."""
        own = dict.fromkeys(self.own_model_types, "")
        return self.transformers_types and own | self.transformers_types

    @property
    def falls_back_to_transformers(self) -> bool:
        """Whether it can serve an architecture that it does not list with Transformers' code."""
        return any(name.startswith("Transformers") for name in self.architectures)

    @cached_property
    def spellings(self) -> dict[str, Flag]:
        return {s: flag for flag in self.flags for s in (flag.name, *flag.aliases, *flag.negations)}
