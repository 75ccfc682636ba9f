"""Slurm jobs: the nodes and GPUs that they ask for, and the containers that they run in."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.launchers.containers.images import in_image
from load_doctor.tools.launchers.launch import Launch, Mount, Site, Variable
from load_doctor.tools.launchers.syntax.options import Option, assignment, last, split_options
from load_doctor.tools.launchers.syntax.text import Edit, Text
from load_doctor.tools.launchers.syntax.words import UNQUOTED, Span, Word, split_words

APPTAINER = ("apptainer", "singularity")
_SWITCHES = re.compile(
    r"-[EhHIkKlOQsuvVXZ]|--(no-[\w-]+|exclusive|exact|overlap|overcommit|oversubscribe|label|pty"
    r"|unbuffered|requeue|wait|parsable|quiet|verbose|hold|contiguous|kill-on-bad-exit|preserve-env"
    r"|get-user-env|spread-job|test-only|container-(mount-home|remap-root|writable|readonly"
    r"|entrypoint(-log)?))"
)
_APPTAINER_VALUED = re.compile(
    r"-[BHoSW]|--(bind|mount|env|env-file|home|overlay|pwd|cwd|scratch|workdir|app|network|no-mount)"
)
_GPUS = re.compile(r"(?:([\w.-]+)[:=])?(\d+)")


def options_of(words: Sequence[Word]) -> tuple[list[Option], Sequence[Word]]:
    return split_options(words, lambda name: not _SWITCHES.fullmatch(name))


def directives(script: Text) -> list[Option]:
    """sbatch stops reading `#SBATCH` lines at the script's first command."""
    first_command = re.search(r"^[ \t]*[^#\s]|\Z", script.value, re.M)
    header = script.value[: first_command.start() if first_command else None]
    options = []
    for line in re.finditer(r"^#SBATCH[ \t]+([^#\n]+)", header, re.M):
        words = split_words(script, UNQUOTED, lambda word: (word, None), *line.span(1))
        options += options_of(words)[0]
    return options


def in_job(launch: Launch, options: Sequence[Option]) -> Launch:
    """Applies the options of sbatch, or those of an srun inside or outside a job."""
    site = launch.site
    # Steps of a job on several nodes usually join one Ray cluster, so the job's size counts.
    if site is None or site.kind != "job":
        site = _allocation(options)
    elif site.machines == 1 and (step := _allocation(options)).gpus and step.machines == 1:
        site = replace(site, gpus=step.gpus, change=_both(site, step))
    known = {"SLURM_NNODES": site.machines, "SLURM_JOB_NUM_NODES": site.machines}
    known |= {"SLURM_GPUS_ON_NODE": site.gpus} if site.gpus else {}
    launch = replace(launch, site=site).setting(**{k: str(v) for k, v in known.items()})
    if folder := last(options, "-D", "--chdir"):
        launch = replace(launch, cwd=os.path.normpath(Path(launch.cwd, folder.text)))
    if image := last(options, "--container-image"):
        mounts = [option.text for option in options if option.name == "--container-mounts"]
        workdir = last(options, "--container-workdir")
        return _in_container(launch, image.text, mounts, workdir, entrypoint=())
    return launch


def _both(job: Site, step: Site) -> Callable[[EditLaunch], list[Edit]]:
    def change(wanted: EditLaunch) -> list[Edit]:
        grows = (job.gpus or 0) < (wanted.gpus or 0)
        return [*(job.change(wanted) if grows else []), *step.change(wanted)]

    return change


def _allocation(options: Sequence[Option]) -> Site:
    def number(*names: str) -> int | None:
        """The upper end of a range. None if it is a variable that cannot be known."""
        option = last(options, *names)
        found = re.fullmatch(r"(?:\d+-)?(\d{1,6})", option.text if option else "1")
        return int(found[1]) if found else None

    nodes = number("-N", "--nodes")
    gres = [o for o in options if o.name == "--gres" and re.search(r"\bgpu\b", o.text)]
    asked = (
        gres[-1] if gres else last(options, "-G", "--gpus", "--gpus-per-node", "--gpus-per-task")
    )
    if asked is None or not nodes or last(options, "--exclusive"):
        return Site("job", machines=nodes or 1)
    request = re.sub(r"^(.*\bgpu:?)|,.*", "", asked.text) if gres else asked.text
    # `--gres=gpu:a100` is one GPU.
    found = _GPUS.fullmatch(
        request if re.search(r"(^|:)\d|\$", request) else f"{request}:1".lstrip(":")
    )
    tasks = max(number("--ntasks-per-node") or 1, -(-(number("-n", "--ntasks") or 1) // nodes))
    each = tasks if asked.name == "--gpus-per-task" else 1
    shared_by = nodes if asked.name in ("-G", "--gpus") else 1
    if found is None:
        return Site("job", machines=nodes)

    def change(wanted: EditLaunch) -> list[Edit]:
        span, listed = asked.span, last(options, "-N", "--nodes")
        if wanted.machines and listed and listed.span and shared_by == 1:
            return _renumbered(listed.span, listed.text, str(wanted.machines))
        if not wanted.gpus or span is None or each * shared_by != 1:
            return []
        old = request or "gpu"
        model = found[1] or ("" if request else old)
        return _renumbered(span, old, f"{model}:{wanted.gpus}".lstrip(":"))

    constraint = last(options, "-C", "--constraint")
    return Site(
        "job",
        gpus=-(-int(found[2]) * each // shared_by),
        gpu_model=found[1] or (constraint.text if constraint else ""),
        machines=nodes,
        change=change,
    )


def _renumbered(option: Span, old: str, new: str) -> list[Edit]:
    """No edit if the number comes from a variable."""
    if old not in option.written or "$" in option.written:
        return []
    start = option.start + option.written.rindex(old)
    return [option.text.edit(start, start + len(old), new)]


def from_apptainer(launch: Launch) -> Launch | None:
    _, rest = split_options(launch.words[1:], lambda name: False)
    options, words = split_options(rest[1:], lambda name: bool(_APPTAINER_VALUED.fullmatch(name)))
    if not words or rest[0].value not in ("exec", "run"):
        return None
    given = (assignment(o.value) for o in options if o.name == "--env" and o.value)
    env: Mapping[str, Variable] = {name: Variable(word) for name, word in given}
    launch = replace(launch, words=tuple(words[1:]), env={**launch.env, **env})
    if listed := last(options, "--env-file"):
        launch = launch.with_unknown(f"the variables in {listed.text}")
    binds = [option.text for option in options if option.name in ("-B", "--bind")]
    workdir, entrypoint = last(options, "--pwd", "--cwd"), () if rest[0].value == "exec" else None
    return _in_container(launch, words[0].value, binds, workdir, entrypoint)


def _in_container(
    launch: Launch,
    image: str,
    binds: Sequence[str],
    workdir: Option | None,
    entrypoint: Sequence[Word] | None,
) -> Launch:
    pairs = [bind.split(":")[:2] for listed in binds for bind in listed.split(",")]
    mounts = [Mount(os.path.normpath(Path(launch.cwd, pair[0])), pair[-1]) for pair in pairs]
    # A cluster's configuration binds its shared folders, so other paths are taken as they are.
    site = replace(
        launch.site or Site("job"),
        image=image,
        workdir=workdir.text if workdir else launch.cwd,
        mounts=(*mounts, Mount("/", "/")),
    )
    return in_image(launch, site, entrypoint, launch.words, launch.earlier)
