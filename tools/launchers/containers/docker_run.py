"""`docker run` and `podman run`."""

import csv
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.containers.images import DEFAULT_SHM, gibibytes, in_image, quantity
from load_doctor.tools.launchers.env_file import docker_env_file
from load_doctor.tools.launchers.launch import Flaw, Launch, Mount, Site, Variable
from load_doctor.tools.launchers.syntax.options import Option, assignment, last, split_options
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, is_readable
from load_doctor.tools.launchers.syntax.words import Word

_SWITCHES = re.compile(
    r"-[ditPqD]+|--(rm|detach|interactive|tty|privileged|init|read-only|publish-all|quiet|replace|rmi"
    r"|no-healthcheck|no-hosts|oom-kill-disable|sig-proxy|env-host|http-proxy|tls-verify|rootfs"
    r"|remote|debug|tls|tlsverify|syslog|use-api-socket|disable-content-trust)"
)


def takes_value(name: str) -> bool:
    return not _SWITCHES.fullmatch(name)


def from_run(launch: Launch, files: LaunchFiles) -> Launch | None:
    _, rest = split_options(launch.words[1:], takes_value)
    runtime = (*launch.wrappers, *launch.argv[: len(launch.words) - len(rest)])
    rest = rest[1:] if rest and rest[0].value == "container" else rest
    if not rest or rest[0].value != "run":
        return None
    options, (image, *arguments) = _with_image(rest[1:])
    anchor = options[-1].span if options else rest[0].span

    def add(new: Sequence[Sequence[str]]) -> list[Edit]:
        return anchor.followed_by(new) if anchor and new else []

    def put(names: Sequence[str], value: str) -> list[Edit]:
        present = last(options, *names)
        if present and present.span:
            inline = len(present.words) == 1
            return [
                present.span.put([f"{present.name}={value}"] if inline else [present.name, value])
            ]
        return add([[names[0], value]])

    def change(wanted: EditLaunch) -> list[Edit]:
        edits = add([["-v", f"{folder}:{folder}:ro"] for folder in wanted.mounts])
        if wanted.shm:
            edits += put(["--shm-size"], f"{gibibytes(wanted.shm)}g")
        if wanted.gpus and launch.program == "podman" and not last(options, "--gpus"):
            edits += add([["--device", "nvidia.com/gpu=all"]])
        elif wanted.gpus:
            edits += put(["--gpus"], str(wanted.gpus) if last(options, "--gpus") else "all")
        return edits

    def declare(variables: Mapping[str, str | None]) -> list[Edit]:
        return add([["-e", f"{k}={v}"] for k, v in variables.items() if v is not None])

    inner = replace(
        launch, env=_variables(options, launch, files), declare=declare, outer=launch.command()
    )
    for name in (option.text for option in options if option.name == "--env-file"):
        inner = inner if is_readable(Path(launch.cwd, name)) else without_env_file(inner, name)
    for word in (*(word for option in options for word in option.words), image):
        if word.unknown:
            inner = inner.with_unknown(word.unknown, matters=word is image)
    if launch.program == "docker":
        inner = replace(inner, flaws=(*inner.flaws, *_unquoted_gpus(options, launch)))
    site = site_of(options, image.value, launch.cwd, inner.env)
    if launch.site:
        # A container that a job or a task starts is on their machine, with their GPUs.
        outer = launch.site
        site = replace(site, kind=outer.kind, gpu_model=outer.gpu_model, machines=outer.machines)
        site = replace(site, gpus=site.gpus or outer.gpus)
    site = replace(
        site, runtime=runtime, arguments=tuple(w.value for w in arguments), change=change
    )
    given = last(options, "--entrypoint")
    entrypoint = None if given is None else [given.value] if given.value and given.text else []
    return in_image(inner, site, entrypoint, arguments)


def without_env_file(launch: Launch, name: str) -> Launch:
    """One that is missing usually holds secrets, and is kept out of the repository."""
    return launch.with_unknown(f"the variables in {name}", matters=False)


def _unquoted_gpus(options: Sequence[Option], launch: Launch) -> Iterator[Flaw]:
    """Docker reads `--gpus` as CSV, so in `device=0,1` it takes the 1 for a count."""
    given = last(options, "--gpus")
    if given and re.fullmatch(r"device=\d+(,\d+)+", given.text):
        span, where = given.span, launch.location or Location(path="command")
        mend = (span.put(["--gpus", f'"{given.text}"']),) if span else ()
        yield Flaw("gpu-list-unquoted", where, f"--gpus {given.text}", mend=mend)


def _with_image(words: Sequence[Word]) -> tuple[list[Option], Sequence[Word]]:
    options, rest = split_options(words, takes_value)
    # An unknown variable that is followed by options, and not named as an image, holds options.
    while rest[1:] and rest[0].unknown and not re.search("(?i)ima?ge?|[/:]", rest[0].value):
        more, following = split_options(rest[1:], takes_value)
        if not more or not following or any(re.match("--(model|port)$", o.name) for o in more):
            break
        options, rest = [*options, Option("", None, rest[:1]), *more], following
    return options, rest or [Word("")]


def site_of(options: Sequence[Option], image: str, cwd: str, env: Mapping[str, Variable]) -> Site:
    def value(*names: str) -> str:
        option = last(options, *names)
        return option.text if option else ""

    mounts = tuple(filter(None, (_mount(option, cwd) for option in options)))
    # An option without a name stands for settings that cannot be read, and may hold anything.
    unread = last(options, "")
    mounts += (Mount(None, "/"),) if unread or last(options, "--volumes-from") else ()
    shared = (
        unread
        or value("--ipc") not in ("", "private", "shareable")
        or any(mount.target.rstrip("/") in ("/dev", "/dev/shm") for mount in mounts)
    )
    gpus, devices = _gpus(options, env)
    on_host_network = value("--network", "--net") == "host"
    published = [_ports(o.text) for o in options if o.name in ("-p", "--publish")]
    published = published if all(published) and not unread else []
    return Site(
        "container",
        image,
        workdir=value("-w", "--workdir") or None,
        mounts=mounts,
        gpus=gpus,
        devices=devices,
        shm=None if shared else quantity(value("--shm-size") or str(DEFAULT_SHM)),
        memory=quantity(value("-m", "--memory")) or None,
        ports=None if on_host_network else {k: v for ports in published for k, v in ports.items()},
        on_network=value("--network", "--net") not in ("", "bridge", "host", "none"),
        isolated=value("--network", "--net") == "none",
        options=tuple(word.value for option in options for word in option.words),
    )


def _variables(
    options: Sequence[Option], launch: Launch, files: LaunchFiles
) -> dict[str, Variable]:
    env: dict[str, Variable] = {}
    for option in options:
        if option.name == "--env-file" and is_readable(Path(launch.cwd, option.text)):
            env |= docker_env_file(files.open(Path(launch.cwd, option.text)), launch.lookup)
    for option in options:
        if option.name in ("-e", "--env") and option.value:
            name, word = assignment(option.value)
            given = word if "=" in option.text else launch.lookup(name)
            env[name] = Variable(given, option.span.removal if option.span else None)
    return env


def _mount(option: Option, cwd: str) -> Mount | None:
    if option.name in ("-v", "--volume", "--tmpfs"):
        parts = re.sub(r"^[A-Za-z]:(?=[\\/].*:/)", "a drive on Windows", option.text).split(":")
        source, target = parts[:2] if parts[1:2] and parts[1][:1] == "/" else ("", parts[0])
    elif option.name == "--mount":
        fields = dict(field.partition("=")[::2] for field in option.text.split(","))
        source = fields.get("source") or fields.get("src") or ""
        target = fields.get("target") or fields.get("dst") or fields.get("destination") or ""
    else:
        return None
    if not target.startswith("/") or "$" in target:
        return Mount(None, "/")
    # A source that is no path names a volume.
    seen = source.startswith(("/", ".")) and not (option.value and option.value.unknown)
    return Mount(os.path.normpath(Path(cwd, source)) if seen else None, os.path.normpath(target))


def _gpus(options: Sequence[Option], env: Mapping[str, Variable]) -> tuple[int | None, str | None]:
    """How many GPUs the container gets, and which."""
    named = [o.text for o in options if o.name == "--device"]
    listed = [name.removeprefix("nvidia.com/gpu=") for name in named if "nvidia.com/gpu=" in name]
    if given := last(options, "--gpus"):
        if given.value and given.value.unknown:
            return None, None
        fields = next(csv.reader(given.text.splitlines()), [])
        listed = [f[7:] for f in fields if f.startswith("device=")]
        listed += [f for f in fields if listed and f.isdecimal()]
        counts = [f.removeprefix("count=") for f in fields]
        if not listed:
            return next((int(count) for count in counts if count.isdecimal()), None), None
    elif not listed:
        chosen = env.get("NVIDIA_VISIBLE_DEVICES", Variable(None)).word
        if chosen is None:
            otherwise = (
                named or last(options, "--privileged") or any(o.text == "nvidia" for o in options)
            )
            return None if otherwise or last(options, "") else 0, None
        listed = ["all" if chosen.unknown else chosen.value]
    devices = ",".join(listed)
    return (None, None) if "all" in devices else (devices.count(",") + 1, devices)


def _ports(text: str) -> dict[int, int | None]:
    found = re.search(r"(?:(\d+)?(?:-\d+)?:)?\b(\d+)(?:-(\d+))?(?:/tcp)?$", text[-80:])
    if found is None:
        return {}
    first, end = int(found[2]), min(int(found[3] or found[2]), 65535)
    return {
        port: int(found[1]) + port - first if found[1] else None for port in range(first, end + 1)
    }
