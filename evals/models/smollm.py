"""SmolLM2, the smallest trained model that all three engines serve on a CPU."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from load_doctor.tools import home
from load_doctor.tools.domain.errors import DoctorError

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = (
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
)


def snapshot(repo: str = REPO, files: tuple[str, ...] = FILES) -> Path:
    """The folder in the Hub cache, downloaded on first use. Copy it before changing anything."""
    from huggingface_hub import snapshot_download

    with suppress(OSError):
        cached = Path(snapshot_download(repo, allow_patterns=list(files), local_files_only=True))
        if all((cached / name).is_file() for name in files):
            return cached
    try:
        return Path(snapshot_download(repo, allow_patterns=list(files)))
    except OSError as error:
        reason = str(error).strip().partition("\n")[0]
        raise DoctorError(f"{repo} could not be downloaded: {reason}") from error


def as_gguf(kind: Literal["F16", "Q8_0"] = "Q8_0") -> Path:
    """The same model as one GGUF file, converted on first use."""
    from filelock import FileLock

    from load_doctor.evals.models.gguf import VERSION, convert

    source = snapshot()
    name = f"{REPO.partition('/')[2]}-{kind}.gguf"
    target = home.cache() / "models" / f"{source.name[:12]}-v{VERSION}" / name
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            with home.replacing(target) as scratch:
                convert(source, scratch, kind)
    return target
