"""What one release of an engine accepts."""

from functools import cached_property

from pydantic import BaseModel

from load_doctor.tools.engines.arguments import Flag


class Abilities(BaseModel, frozen=True):
    """An empty field means that it could not be read."""

    version: str | None = None
    flags: list[Flag] = []
    architectures: list[str] = []
    dropped_architectures: dict[str, str] = {}
    """Each with the last version that had it."""
    plugin_architectures: dict[str, str] = {}
    """Each with the address of the plugin that it moved to."""
    model_types: dict[str, str] = {}
    """The `model_type` values that it can read, each with its causal model's class, or ""."""
    quantizations: list[str] = []
    load_formats: list[str] = []
    plugins: list[str] = []
    """Installed plugins, which may add flags, architectures and formats."""
    runs_on_cpu: bool = False
    prefers_stored_head: bool = False
    """Whether it reads a stored output matrix although the config ties it to the embedding."""
    skips_fused_experts: list[str] = []
    """The model types whose loader skips experts that are fused into one tensor."""
    retired: dict[str, str] = {}
    """Flags and variables that it recognizes only to refuse them, each with its own advice."""
    library_words: list[str] = []
    """Of a compiled engine: the last word of each string in its library."""

    @cached_property
    def spellings(self) -> dict[str, Flag]:
        return {s: flag for flag in self.flags for s in (flag.name, *flag.aliases, *flag.negations)}
