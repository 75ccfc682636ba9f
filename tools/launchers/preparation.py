"""What the commands before an engine tell about it: the model's source, and the release."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

Commands = Iterable[Sequence[str]]
_ID = r"\w[\w.-]*/[\w.-]+"
_DOWNLOADS = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:hf|huggingface-cli) download (?=(?:.* )?(?P<id>{_ID})(?: |$))"
        r".*--local-dir[ =](?P<to>\S+)",
        rf"git (?:lfs )?clone .*//(?:\S+@)?(?:huggingface\.co|hf\.co)/(?P<id>{_ID})"
        r" (?P<to>[^-\s]\S*)",
        rf"""snapshot_download\(\s*(?:repo_id=)?["'](?P<id>{_ID})["']"""
        r"""[^)]*local_dir=["'](?P<to>[^"']+)""",
    )
]


def downloads(commands: Commands, cwd: str) -> dict[str, str]:
    """Each folder that is filled from the Hub, with the Hub id."""
    found = {}
    for line in map(" ".join, commands):
        for match in filter(None, (pattern.search(line) for pattern in _DOWNLOADS)):
            # A relative --local-dir looks like a Hub id too.
            named = re.search(rf"download ({_ID})(?: |$)", line)
            folder = os.path.normpath(os.path.join(cwd, match["to"]))  # noqa: PTH118
            found[folder] = named[1] if named else match["id"]
    return found


def installed(commands: Commands, package: str | None) -> Iterator[str | None]:
    """For each command that may install the engine, the release that it pins, or None."""
    for words in (words for words in commands if "install" in words and package):
        for word in words[words.index("install") :]:
            if pinned := re.fullmatch(rf"{package}(?:\[.*\])?==(\d[\w.]*)", word):
                yield pinned[1]
            elif re.search(rf"(^|/){package}($|[^\w-]|-\d)|^(-r|-e|--requirement|\.)$|\$", word):
                yield None


def joins_ray_cluster(commands: Commands) -> bool:
    """Then its workers may use GPUs that the launch does not ask for itself."""
    return any(re.search(r"\bray start\b|multi-node|ray_init", " ".join(w)) for w in commands)
