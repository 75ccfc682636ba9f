"""Adding published releases to a table, with the readers that serve an installed engine."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.engines.transformers_types import model_types
from load_doctor.tools.host.environment import Environment, packages_in
from load_doctor.tools.releases import download
from load_doctor.tools.releases.history import TRANSFORMERS, history, synced_folder
from load_doctor.tools.releases.table import Table

_PINNED = (
    *(
        "torch",
        TRANSFORMERS,
        "flashinfer-python",
        "flashinfer-cubin",
        "sgl-kernel",
        "sglang-kernel",
    ),
    *("xformers", "xgrammar", "compressed-tensors", "mistral-common", "nvidia-cutlass-dsl"),
)
_OTHER_DEVICES = ("hip", "xpu", "hpu", "cpu", "npu", "musa", "mps", "diffusion")


def packages() -> list[str]:
    return [TRANSFORMERS, *(engine.package for engine in all_engines() if engine.package)]


def read_release(package: str, version: str, site: Path) -> Abilities:
    """`site` holds the release's source, as `download.unpack` leaves it."""
    environment = Environment(
        engine_root=site / package, search_path=(site,), packages=packages_in((site,))
    )
    if package == TRANSFORMERS:
        read = Abilities(transformers_types=model_types(environment))
        complete = bool(read.transformers_types)
    else:
        engine = next(engine for engine in all_engines() if engine.package == package)
        read = engine.read_abilities(environment)
        read = read.model_copy(update={"pins": _pins(environment.packages[package].requirements())})
        # A release that has moved its declarations would otherwise seem to have lost its flags.
        usual = [engine.syntax.spellings[setting] for setting in ("model", "context", "tp", "port")]
        complete = bool(read.architectures) and all(read.spellings.keys() & f for f in usual)
    if not complete:
        raise DoctorError(f"{package} {version} is laid out in a way that this doctor cannot read")
    return read


def _pins(requirements: list[str]) -> dict[str, str]:
    """Older SGLang releases list their requirements under an extra for each device."""
    pins: dict[str, str] = {}
    for requirement in map(Requirement, requirements):
        for_cuda = not any(device in str(requirement.marker) for device in _OTHER_DEVICES)
        name = canonicalize_name(requirement.name)
        if name in _PINNED and for_cuda and not pins.get(name):
            pins[name] = str(requirement.specifier)
    return pins


@contextmanager
def unpacked(package: str, version: str, keep_in: Path | None = None) -> Iterator[Path]:
    """The release's source, deleted afterwards unless it is kept in a folder."""
    kept = keep_in / f"{package}-{version}" if keep_in else None
    with tempfile.TemporaryDirectory(dir=keep_in) as folder:
        site = Path(folder, "site")
        if not (kept and kept.is_dir()):
            download.unpack(package, version, site)
            if kept:
                site.rename(kept)
        yield kept or site


def sync(package: str, notice: Callable[[str], None]) -> tuple[list[str], list[str]]:
    """Read the releases that are not known yet. Gives those added, and those that failed."""
    known, path = history(package).releases, synced_folder() / f"{package}.json"
    table, added, unread = Table.load(path), [], []
    read = {version: table.abilities(version) for version in table.releases}
    for version in download.published(package):
        if version in known or (known and Version(version) < Version(known[0])):
            continue
        notice(f"Reading {package} {version}")
        try:
            with unpacked(package, version) as site:
                read[version] = read_release(package, version, site)
        except DoctorError as error:
            notice(f"Skipped: {error}")
            unread.append(version)
            continue
        Table.of(read).save(path)
        added.append(version)
    return added, unread
