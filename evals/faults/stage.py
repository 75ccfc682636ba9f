"""The folders and environment that the steps of a case modify."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from load_doctor.evals.faults import installation
from load_doctor.evals.models.editable import Copy

GGUF = "model.gguf"


@dataclass
class Scene:
    work: Path
    """The working directory of commands. Its files count as the user's originals."""
    engines: Path
    installation: Path
    files: Path
    """The case's own folder."""
    port: int
    held: ExitStack
    env: dict[str, str] = field(default_factory=dict)

    @property
    def model(self) -> Copy:
        return Copy(self.work / "model")

    @property
    def owns_installation(self) -> bool:
        return self.installation.parent == self.work.parent

    def own_packages(self) -> Path:
        """The site-packages of a copy of the environment, made on first use."""
        if not self.owns_installation:
            self.installation = installation.clone(self.installation, self.work.parent / "env")
        return installation.site_packages(self.installation)
