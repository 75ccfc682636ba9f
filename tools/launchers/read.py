"""Follows wrappers, scripts and containers to find each engine that a command starts."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.engines.arguments import is_flag
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.launchers import modelfile
from load_doctor.tools.launchers.clusters import slurm
from load_doctor.tools.launchers.containers.docker_run import from_run
from load_doctor.tools.launchers.containers.images import inferred
from load_doctor.tools.launchers.launch import RUNTIMES, Launch, Rendering, Variable
from load_doctor.tools.launchers.partial import excerpts, nearby, programs
from load_doctor.tools.launchers.partial.completion import completed
from load_doctor.tools.launchers.shell import saving
from load_doctor.tools.launchers.shell.wrappers import unwrapped
from load_doctor.tools.launchers.syntax.options import last, split_options
from load_doctor.tools.launchers.syntax.text import (
    LaunchFiles,
    Text,
    Unfollowed,
    exists,
    is_dir,
    is_readable,
)
from load_doctor.tools.launchers.syntax.words import Span, Syntax, Word, implied

MAX_DEPTH = 24
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "ash")
_YAML = (".yaml", ".yml", ".json")
_SUFFIXES = (*_YAML, ".service")
_DOCKERFILE = re.compile(r"(^|\.)(docker|container)file($|[._-])", re.I)
_PYTHON = re.compile(r"python[\d.]*")
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}|(?<![A-Za-z\d])(__|@|%)[A-Z][A-Z\d_]{2,60}\1")
TYPED = Syntax(lambda value, like: shlex.quote(value))


def launches(given: Command, files: LaunchFiles) -> list[Launch]:
    """The program may also be a file that nothing executes, such as a manifest."""
    launch = typed(given)
    try:
        if path := _launch_file(launch):
            found = _in_file(path, launch.running(launch.words[1:]), files)
        else:
            found = list(_resolve(launch, files, 0))
    except RecursionError as error:
        raise DoctorError("the launch is nested too deeply to read") from error
    return _chosen(found)


def _chosen(found: Sequence[Launch]) -> list[Launch]:
    """Those that were read best, each once: `start` and `restart` often reach the same line."""
    distinct: dict[object, Launch] = {}
    for index, launch in enumerate(found):
        # The pods of one chart share a location.
        distinct.setdefault(index if launch.rendering else (launch.location, launch.effect), launch)
    whole = [launch for launch in distinct.values() if not launch.partial]
    parts = [launch for launch in distinct.values() if launch.partial]
    if not whole:
        return _completed([launch for launch in parts if _says_much([launch])] or parts)
    others = tuple(p.location for p in parts if p.location and p.words[2:] and not p.wording)
    return [replace(whole[0], left_out=others), *whole[1:]]


def _in_file(path: Path, launch: Launch, files: LaunchFiles) -> list[Launch]:
    """What following the file finds, or else what its parts say by themselves."""
    found, problem = list[Launch](), None
    try:
        found += _from_file(path, launch, files, 0)
    except Unfollowed as error:
        problem, launch = error, launch.with_unknown(f"the rest, since {error}")
        found = [each.in_part(f"the rest, since {error}") for each in found]
        files.steps = 0
    for some in () if _says_much(found) else _in_parts(path, launch, files):
        if _says_much(other := list(_each(some, files, 1))):
            return other
        found = found or other
    if problem and not found:
        raise problem
    return found


def _says_much(found: Iterable[Launch]) -> bool:
    """More than that some image holds an engine."""
    return any(not each.partial or each.wording or each.words[3:] for each in found)


def _in_parts(path: Path, launch: Launch, files: LaunchFiles) -> Iterator[Iterable[Launch]]:
    if path.suffix.lower() in _YAML:
        from load_doctor.tools.launchers.clusters.manifests import in_parts

        yield from in_parts(path, launch, files)
    if path.suffix != ".py":
        yield excerpts.launches(files.open(path), launch)


def _completed(found: Iterable[Launch]) -> list[Launch]:
    distinct = {(launch.location, *launch.argv): launch for launch in found}
    return [
        completed(launch, next(e for e in all_engines() if e.syntax.find(launch.argv)))
        for launch in distinct.values()
    ]


def _launch_file(launch: Launch) -> Path | None:
    name = launch.words[0].value
    path, is_path = Path(launch.cwd, name), "/" in name or "." in name
    if not is_path or not exists(path) or is_dir(path) or _engine_span(launch):
        return None
    is_binary = os.access(path, os.X_OK) and not _script(launch) and path.suffix not in _SUFFIXES
    return None if is_binary else path


def _engine_span(launch: Launch) -> tuple[int, int] | None:
    spans = (engine.syntax.find(launch.argv) for engine in all_engines())
    return next((span for span in spans if span and span[0] == 0), None)


def typed(given: Command) -> Launch:
    """Wraps the command line in a Text, so that it can be edited like a file."""
    text, words, at = Text(shlex.join(given.argv)), [], 0
    for value in given.argv:
        end = at + len(shlex.quote(value))
        words.append(Word(value, Span(text, at, end, TYPED)))
        at = end + 1
    env = {k: Variable(None if v is None else Word(v)) for k, v in given.env.items()}
    return Launch(tuple(words), given.cwd, env)


def _resolve(launch: Launch, files: LaunchFiles, depth: int) -> Iterator[Launch]:
    if depth > MAX_DEPTH:
        return
    found = False
    for inner in _followed(launch, files, depth) if launch.words else ():
        found = True
        yield inner
    if not found:
        attempts = (list(_resolve(each, files, depth + 4)) for each in _guesses(launch))
        yield from next(filter(None, attempts), [])


def _guesses(launch: Launch) -> Iterator[Launch]:
    """What a command may stand for, if following it leads to no engine."""
    if launch.words and not unwrapped(launch):
        yield from filter(None, [nearby.relocated(launch)])
        yield from programs.candidates(launch)
    yield from filter(None, [programs.of_image(launch)])


def _followed(launch: Launch, files: LaunchFiles, depth: int) -> Iterator[Launch]:
    if inner := unwrapped(launch):
        yield from _resolve(inner, files, depth + 1)
    elif span := _engine_span(launch):
        yield _with_placeholders(_configured(launch, span[1], files))
    elif launch.program in RUNTIMES and (inner := from_run(launch, files)):
        yield from _resolve(inner, files, depth + 1)
    elif launch.program.removesuffix("-compose") in RUNTIMES:
        yield from _composed(launch, files, depth)
    elif launch.program == "ollama":
        yield from modelfile.from_command(launch, files)
    elif launch.program in ("srun", "sbatch"):
        yield from _in_job(launch, files, depth)
    elif launch.program in slurm.APPTAINER and (inner := slurm.from_apptainer(launch)):
        yield from _resolve(inner, files, depth + 1)
    elif launch.program in ("helm", "kubectl", "oc", "kustomize"):
        from load_doctor.tools.launchers.clusters.manifests import from_command

        yield from _each(from_command(launch, files), files, depth)
    elif text := launch.embedded(launch.argv[0]):
        yield from _shell_script(text, launch, files, depth + 4)
    elif launch.program in _SHELLS:
        yield from _in_shell(launch, files, depth)
    elif _PYTHON.fullmatch(launch.program):
        options, rest = split_options(launch.words[1:], ("-W", "-X", "-m", "-c").__contains__)
        if not last(options, "-m", "-c") and (path := _operand(rest, launch, depth)):
            yield from _python(
                files.open(path), launch, len(launch.words) - len(rest), files, depth
            )
    elif path := _script(launch):
        yield from _from_file(path, launch.running(launch.words[1:]), files, depth + 4)
    elif launch.site and launch.site.image and launch.program.endswith(".sh"):
        # An entry point that is only in the image most likely passes its arguments on.
        program = inferred(launch.site.image, launch.argv[1:]).entrypoint
        launch = launch.with_unknown(f"the flags in {launch.argv[0]}")
        yield from [launch.running([*implied(*program), *launch.words[1:]])] if program else []


def _each(found: Iterable[Launch], files: LaunchFiles, depth: int) -> Iterator[Launch]:
    for launch in found:
        for inner in _resolve(launch, files, depth + 1):
            yield _in_sources(inner, inner.rendering, files) if inner.rendering else inner


def _in_sources(launch: Launch, rendering: Rendering, files: LaunchFiles) -> Launch:
    """A rendered launch is located where its model is named."""
    from load_doctor.tools.launchers import tracing

    named = (word for word in launch.argv[2:] if "/" in word)
    found = (tracing.location(rendering, files, "model", word) for word in named)
    first = Location(path=str([*rendering.sources, rendering.output.parent][0]))
    return replace(launch, location=next(filter(None, found), first))


def _in_job(launch: Launch, files: LaunchFiles, depth: int) -> Iterator[Launch]:
    options, rest = slurm.options_of(launch.words[1:])
    if launch.program == "srun":
        yield from _resolve(slurm.in_job(launch.running(rest), options), files, depth + 1)
    elif (wrapped := last(options, "--wrap")) and wrapped.value:
        inner = launch.running([*implied("sh", "-c"), wrapped.value])
        yield from _resolve(slurm.in_job(inner, options), files, depth + 1)
    elif path := _operand(rest, launch, depth):
        text = files.open(path)
        inner = slurm.in_job(launch.running(rest), [*slurm.directives(text), *options])
        yield from _shell_script(text, inner, files, depth + 4)


def _with_placeholders(launch: Launch) -> Launch:
    """What a template engine or `sed` fills in before the file is used is not known."""
    if launch.location is None:
        return launch
    if any("{{" in word and "}}" not in word for word in launch.argv):
        launch = launch.in_part("what the template fills in")
    return launch.running(
        [
            replace(word, unknown=found[0])
            if not word.unknown
            and "{%" not in word.value
            and (found := _PLACEHOLDER.search(word.value))
            else word
            for word in launch.words
        ]
    )


def _configured(launch: Launch, start: int, files: LaunchFiles) -> Launch:
    if not any(word.startswith("--config") for word in launch.argv):
        return launch
    from load_doctor.tools.launchers.config_file import with_config

    return with_config(launch, start, files)


def _operand(words: Sequence[Word], launch: Launch, depth: int) -> Path | None:
    """The script that an interpreter is given. Only one that the user typed must exist."""
    path = launch.on_host(words[0].value) if words else None
    return path if path and (is_readable(path) or not depth) else None


def _script(launch: Launch) -> Path | None:
    """The program, if it is a script that was named by its path."""
    word = launch.words[0]
    path = launch.on_host(word.value) if "/" in word.value or "." in word.value else None
    if path is None or not is_readable(path):
        return None
    with path.open("rb") as file:
        is_script = b"#!" in file.read(5) or path.suffix in (".sh", ".bash", ".py")
    return path if is_script else None


def _in_shell(launch: Launch, files: LaunchFiles, depth: int) -> Iterator[Launch]:
    from load_doctor.tools.launchers.shell import script

    options, rest = split_options(launch.words[1:], ("-o", "-O").__contains__)
    if rest and any(re.fullmatch(r"-[a-z]*c[a-z]*", option.name) for option in options):
        for inner in script.commands(rest[0].as_text(), launch, rest[1:], files):
            # In a container, new variables go into the container's environment.
            declare = launch.declare if launch.site else inner.declare
            yield from _resolve(replace(inner, declare=declare), files, depth + 1)
    elif rest and (text := launch.embedded(rest[0].value)):
        yield from _shell_script(text, launch.running(rest), files, depth + 4)
    elif path := _operand(rest, launch, depth):
        yield from _shell_script(files.open(path), launch.running(rest), files, depth + 4)


def _shell_script(text: Text, launch: Launch, files: LaunchFiles, depth: int) -> Iterator[Launch]:
    from load_doctor.tools.launchers.shell import script

    if launch.site is None and re.search("^#SBATCH", text.value, re.M):
        launch = slurm.in_job(launch, slurm.directives(text))
    launch = replace(launch, flaws=(*launch.flaws, *saving.flaws_of(text, files)))
    yield from _each(script.commands(text, launch, launch.words, files), files, depth)


def _python(
    text: Text, launch: Launch, at: int, files: LaunchFiles, depth: int
) -> Iterator[Launch]:
    from load_doctor.tools.launchers.python import calls

    for found in calls.with_imports(text, launch, at, files):
        yield from [found] if found.script else _resolve(found, files, depth + 8)


def _composed(launch: Launch, files: LaunchFiles, depth: int) -> Iterator[Launch]:
    from load_doctor.tools.launchers.containers.compose import FILE_NAMES, commands, overrides
    from load_doctor.tools.launchers.syntax.yaml_nodes import documents

    words = launch.words[1:] if launch.program.endswith("-compose") else launch.words[2:]
    options, rest = split_options(words, lambda name: name != "--compatibility")
    if "compose" not in " ".join(launch.argv[:2]) or not rest or rest[0].value not in ("up", "run"):
        return
    named = [Path(launch.cwd, o.text) for o in options if o.name in ("-f", "--file")]
    usual = [Path(launch.cwd, name) for name in FILE_NAMES]
    first, *others = named or list(filter(exists, usual))[:1] or usual[:1]
    if depth and not is_readable(first):
        return
    if listed := last(options, "--env-file"):
        launch = launch.with_unknown(f"the variables in {listed.text}")
    services = [word.value for word in rest[1:] if not is_flag(word.value)]
    for root in documents(files.open(first))[:1]:
        merged = others if named else overrides(first)
        yield from _each(commands(root, launch, files, services, merged), files, depth)


def _from_file(path: Path, launch: Launch, files: LaunchFiles, depth: int) -> Iterator[Launch]:
    """The launch's words are the file's arguments."""
    text = files.open(path)
    first = text.value.partition("\n")[0]
    interpreter = first[2:].split() if first.startswith("#!") else []
    python = next((word for word in interpreter if _PYTHON.fullmatch(Path(word).name)), None)
    runs = bool(interpreter) and os.access(path, os.X_OK)
    if python or path.suffix == ".py":
        python = python or ("python" if shutil.which("python") else "python3")
        launch = launch if runs or depth else replace(launch, starter=(python, "{}"))
        launch = launch.running([*implied(python, str(path)), *launch.words])
        yield from _python(text, launch, 1, files, depth)
    elif re.search(r"^\[Service\]", text.value, re.M) and not interpreter and path.suffix != ".sh":
        from load_doctor.tools.launchers.shell import systemd

        yield from _each(systemd.commands(text, replace(launch, starter=None), files), files, depth)
    elif path.suffix.lower() in _YAML or path.name == "Kustomization":
        yield from _each(_from_yaml(text, launch, files), files, depth)
    elif modelfile.NAME.search(path.name) and not interpreter and path.suffix != ".sh":
        name = re.sub(r"[^\w.-]", "", modelfile.NAME.sub("", path.name) or path.parent.name)
        launch = replace(launch, starter=("ollama", "create", name.lower() or "model", "-f", "{}"))
        yield modelfile.from_file(text, launch.running(implied("ollama")))
    elif _DOCKERFILE.search(path.name):
        from load_doctor.tools.launchers.containers.dockerfile import built

        launch = replace(launch, starter=("docker", "build", "-f", "{}", "."))
        yield from _resolve(built(text, launch, files), files, depth + 1)
    else:
        shell = "sbatch" if "\n#SBATCH " in f"\n{text.value}" else "bash"
        if not depth and not (runs and shell == "bash"):
            launch = replace(launch, starter=(shell, "{}"))
        yield from _shell_script(
            text, launch.running([Word(str(path)), *launch.words]), files, depth
        )


def _from_yaml(text: Text, launch: Launch, files: LaunchFiles) -> Iterator[Launch]:
    from load_doctor.tools.launchers import config_file
    from load_doctor.tools.launchers.clusters import (
        kinds,
        kubernetes,
        manifests,
        rendering,
        skypilot,
    )
    from load_doctor.tools.launchers.containers import compose
    from load_doctor.tools.launchers.syntax.yaml_nodes import documents

    path = text.path or Path()
    # A chart's templates are not YAML until they are rendered.
    roots = [] if rendering.chart_of(path) else [r for r in documents(text) if r.is_mapping]
    if found := manifests.from_file(path, launch, files):
        yield from found
    elif any(map(skypilot.is_task, roots)):
        launch = replace(launch, starter=("sky", "launch", "{}"))
        yield from (skypilot.task(root, launch, files) for root in filter(skypilot.is_task, roots))
    elif roots and roots[0]["services"]:
        starter = (*compose.runtime(launch), "compose", "-f", "{}", "up")
        launch = replace(launch, starter=starter)
        yield from compose.commands(roots[0], launch, files, [], compose.overrides(path))
    elif roots and (program := config_file.program_of(roots[0])):
        words = [*implied(*program, "--config", str(text.path)), *launch.words]
        launch = replace(
            launch, starter=(*program, "--config", "{}"), location=Location(path=str(text.path))
        )
        yield launch.running(words)
    elif not any(root["kind"] for root in roots):
        yield from kubernetes.commands(
            kinds.bare_commands(roots), replace(launch, starter=None), files
        )
