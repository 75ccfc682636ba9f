"""Find: gets a missing or damaged file from a place where it provably belongs to this model."""

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.operators.files import edit_files, fetch_again, restore_by_hand
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.operators.salvage import salvage_weights
from load_doctor.tools import units
from load_doctor.tools.checkpoint.copies import find_copy, intended_name
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.change import FetchFile, HideFile, LinkFile, RenameFiles, SetProgram
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

_USUAL = (CONFIG, "tokenizer.json", "tokenizer_config.json", "model.safetensors")


@operator
def restore_files(facts: Facts, names: list[str]) -> list[Fix]:
    """Get missing or damaged files back: by their recorded hash, or from a proven copy nearby."""
    fetch = fetch_again(facts, names)
    if fetch and all(change.copy_of for change in fetch.changes if isinstance(change, FetchFile)):
        return [fetch]
    fixes = [*find_files(facts, names or ["model.safetensors"]), *filter(None, [fetch])]
    return fixes or [
        *salvage_weights(facts),
        *_other_format(facts),
        restore_by_hand(facts, units.some(names) or "the weights"),
    ]


@operator
def find_files(facts: Facts, names: list[str]) -> list[Fix]:
    """Use copies from a folder nearby or from the Hub cache that provably belong to this model."""
    copies = {name: copy for name in names if (copy := find_copy(facts.checkpoint, name))}
    if not names or len(copies) < len(names):
        return []
    first = next(iter(copies.values()))
    summary = f"Use {first.path}, {first.why}" + f", and {len(names) - 1} more" * (len(names) > 1)
    links = [LinkFile(file=name, source=str(copy.path)) for name, copy in copies.items()]
    # The engine would read a stray weight file too.
    root = facts.checkpoint.source.root
    strays = [
        HideFile(file=c.path.name)
        for n, c in copies.items()
        if c.path.parent == root and c.path.name != n
    ]
    return [
        edit_files(
            summary,
            [*links, *strays],
            "safe" if all(c.certain for c in copies.values()) else "tradeoff",
        )
    ]


def _other_format(facts: Facts) -> list[Fix]:
    """Many repositories hold their weights twice, and the engines prefer the safetensors."""
    before = facts.checkpoint
    hidden = [HideFile(file=name) for name in before.files if "safetensors" in name]
    after = before.after(hidden)
    if (
        before.format != "safetensors"
        or after.format != "pickle"
        or not after.complete
        or after.damage
    ):
        return []
    shared = sorted(before.tensors.keys() & after.tensors.keys())
    intact = (n for n in shared if before.tensors[n].file not in before.damage)
    if not all(before.begin_alike(before.tensors[n], after.tensors[n]) for n in intact):
        return []
    summary = f"Load {units.some(after.loaded, 1)} instead; no hash proves that it is the same save"
    return [edit_files(summary, hidden, "tradeoff")]


@operator
def restore_names(facts: Facts) -> list[Fix]:
    """Take off what a browser or wget added to file names, such as " (1)" or "?download=true"."""
    files, meant = facts.checkpoint.files, dict[str, str]()
    for name in files:
        plain = intended_name(name)
        plain = plain.lower() if plain.lower() in _USUAL else plain
        if plain not in files and (
            format_of(plain) or plain.endswith((".json", ".txt", ".jinja", ".model"))
        ):
            meant.setdefault(plain, name)
    change = RenameFiles(names={name: plain for plain, name in meant.items()})
    return [edit_files("Give them their usual names", [change])] if meant else []


@operator
def borrow_file(facts: Facts, name: str) -> list[Fix]:
    """Take a file from the training run's output folder, or from the base model on this machine."""
    return [
        Fix(
            kind="config",
            safety="safe",
            summary=f"Use {folder / name}, from the same training run, a copy or the base model",
            changes=[LinkFile(file=name, source=str(folder / name))],
        )
        for folder, files in facts.checkpoint.relatives.items()
        if name in files
    ]


@operator
def use_local_copy(facts: Facts) -> list[Fix]:
    """Load a file on this machine that has the name of the download which the command asks for."""
    download = [flag for flag in ("--hf-repo", "--hf-file") if facts.call.named(flag)]
    alias = [] if facts.call.get("served_name") else ["--alias", facts.checkpoint.source.reference]
    return [
        edit_args(
            f"Load {path}; only its name says that it is that file",
            download,
            ["--model", path, *alias],
            "tradeoff",
        )
        for path in facts.local_copies[:1]
    ]


@operator
def use_installed_program(facts: Facts) -> list[Fix]:
    """Start the engine from its installation, when the command runs a copy of the program."""
    if facts.form or not (path := facts.installed_program):
        return []
    summary = f"Start {path}, which is the same program and lies with its libraries"
    return [Fix(kind="args", safety="safe", summary=summary, changes=[SetProgram(path=path)])]
