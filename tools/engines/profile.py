"""What `explain` needs of an engine: how it appears in a log, and its names in advice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

VERSION = (
    r"v?(\d{1,4}\.\d{1,4}(?:\.\d{1,4}){0,2}(?:\.?(?:rc|a|b|post|dev)\d{1,10}){0,3}"
    r"(?:\+[\w.]{0,40}\w)?)"
)
FROM_A_CONTAINER = (
    "from a container, `docker logs NAME > engine.log 2>&1` or `kubectl logs --previous POD`"
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Logs:
    """`names`, `marks`, `banner`, `stages` and `skipped_weights` are regular expressions."""

    names: str
    marks: str
    """Text that shows that a log came from this engine."""
    precedence: int
    """An engine that can run another has the higher number, since its log has both marks."""
    banner: str | None = None
    """Captures the version."""
    counts_builds: bool = False
    """Whether its version is a build number, which only the banner gives."""
    cause_lines: str
    """Tells a user which lines hold the root error."""
    capture: str | None = None
    """Tells a user how to get the whole log."""
    stages: Sequence[tuple[str, str]] = ()
    """Each with the stage of the load that it announces."""
    skipped_weights: str | None = None
    loses_end: bool = False
    """Whether it can exit without flushing its log."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Profile:
    name: str
    title: str
    logs: Logs
    package: str | None = None
    """Its Python distribution, if pip installs it."""
    compiled: bool = False
    variable_prefix: str | None = None
    embeds: str | None = None
    """Another engine whose known failures apply to this one too."""
    options: Mapping[str, str] = field(default_factory=dict)
    """How advice names each setting."""

    def option(self, setting: str) -> str | None:
        return self.options.get(setting)
