"""From a manifest, a chart, a kustomization or the command that deploys one, to its pods."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.clusters import kubernetes, rendering
from load_doctor.tools.launchers.clusters.charts import CHART, VALUES
from load_doctor.tools.launchers.clusters.kinds import workloads
from load_doctor.tools.launchers.launch import Launch, Rendering
from load_doctor.tools.launchers.partial import mappings, nearby
from load_doctor.tools.launchers.syntax.options import split_options
from load_doctor.tools.launchers.syntax.text import LaunchFiles, Unfollowed, exists, is_readable
from load_doctor.tools.launchers.syntax.words import Word
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml, documents

MAX_CHARTS = 3
_HELM_SETTERS = ("--set", "--set-string", "--set-json", "--set-literal")
_VALUED = re.compile(
    r"-[fkn]|--(set.*|values|filename|kustomize|namespace|version|timeout|repo|kubeconfig|.*context)"
)


def from_file(path: Path, launch: Launch, files: LaunchFiles) -> list[Launch]:
    if path.name in rendering.KUSTOMIZATIONS:
        launch = replace(launch, starter=("kubectl", "apply", "-k", str(path.parent)))
        return _rendered(rendering.kustomize(path.parent, files), launch, files)
    if _is_patch(path, files):
        launch = launch.in_part("the object that it patches")
    chart = rendering.chart_of(path)
    is_values = chart == path.parent and path.name != CHART
    if chart is None or (is_values and any(root["kind"] for root in documents(files.open(path)))):
        return _plain(path, replace(launch, starter=("kubectl", "apply", "-f", "{}")), files)
    starter = ("helm", "upgrade", "--install", chart.name, str(chart))
    launch = replace(launch, starter=(*starter, "--values", "{}") if is_values else starter)
    return _chart(chart, [path] if is_values else [], [], launch, files)


def _is_patch(path: Path, files: LaunchFiles) -> bool:
    beside = filter(is_readable, map(path.with_name, rendering.KUSTOMIZATIONS))
    with suppress(DoctorError):
        roots = [root for each in beside for root in documents(files.open(each))]
        listed = [p for root in roots for p in (*root["patches"], *root["patchesStrategicMerge"])]
        return any(Path(patch.value or patch["path"].value) == Path(path.name) for patch in listed)
    return False


def in_parts(path: Path, launch: Launch, files: LaunchFiles) -> Iterator[Iterable[Launch]]:
    """Other ways to read YAML that gives no launch as it stands, the most complete first."""
    with suppress(DoctorError):
        roots = [root for root in documents(files.open(path)) if root.is_mapping]
        if len(roots) == 1 and not rendering.chart_of(path):
            for chart in _charts_for(roots[0], path, files):
                paired = launch.in_part(f"whether these are values of the chart {chart.name}")
                with suppress(DoctorError):
                    yield _chart(chart, [path], [], replace(paired, starter=None), files)
        if path.name == CHART and (own := path.with_name(VALUES)).is_file():
            roots = documents(files.open(own))
        yield mappings.launches(roots, launch)
    if path.name in rendering.KUSTOMIZATIONS:
        for source in [source for source in files.read if source.suffix in (".yaml", ".yml")]:
            with suppress(DoctorError):
                yield _plain(source, launch.in_part("what the kustomization changes"), files)
                yield mappings.launches(documents(files.open(source)), launch)


def _charts_for(root: Yaml, path: Path, files: LaunchFiles) -> Iterator[Path]:
    """The project's closest charts whose own values have most of this file's keys."""
    keys = {key.value for key, _ in root.pairs()}
    charts = [] if root["kind"] else nearby.named(CHART, path)
    # Charts that were made from one template have the same keys, so a name in the path decides.
    named = [chart for chart in charts if chart.parent.name in (path.parent.name, path.stem)]
    for chart in (named or charts)[:MAX_CHARTS]:
        with suppress(DoctorError):
            own = documents(files.open(chart.with_name(VALUES)))
            if sum(any(d[key].node for d in own) for key in keys) >= 0.75 * len(keys) > 0:
                yield chart.parent


def from_command(launch: Launch, files: LaunchFiles) -> Iterator[Launch]:
    """`helm install`, `kubectl apply` and `kustomize build`. None of them is run as given."""
    operands: list[str] = []
    options, rest = [], launch.words[1:]
    while rest:
        found, following = split_options(rest, lambda name: bool(_VALUED.fullmatch(name)))
        options += found
        operands += [word.value for word in following[:1]]
        rest = tuple(following[1:])

    def listed(*names: str) -> list[str]:
        return [name for o in options if o.name in names for name in o.text.split(",")]

    def paths(*names: str) -> list[Path]:
        given = (Path(launch.cwd, name) for name in listed(*names))
        return [path.resolve() for path in given if exists(path)]

    verb = "".join(operands[:1])
    if launch.program == "helm" and verb in ("install", "upgrade", "template"):
        setters = [o for o in options if o.name in _HELM_SETTERS]
        for word in (o.value or Word("") for o in setters):
            launch = launch.with_unknown(word.unknown) if word.unknown else launch
        missing = [name for name in listed("-f", "--values") if not exists(Path(launch.cwd, name))]
        for name in (*missing, *listed("--set-file")):
            launch = launch.in_part(f"the values in {name}")
        chart, settings = Path(launch.cwd, operands[-1]), [f"{o.name}={o.text}" for o in setters]
        yield from _chart(chart.resolve(), paths("-f", "--values"), settings, launch, files)
    elif verb in ("build", "kustomize"):
        folder = Path(launch.cwd, *operands[1:2]).resolve()
        yield from _rendered(rendering.kustomize(folder, files), launch, files)
    elif verb in ("apply", "create"):
        for folder in paths("-k", "--kustomize"):
            yield from _rendered(rendering.kustomize(folder, files), launch, files)
        for path in paths("-f", "--filename"):
            for file in sorted(path.glob("*.y*ml")) if path.is_dir() else [path]:
                yield from _plain(file, launch, files)


def _chart(
    chart: Path, values: Sequence[Path], settings: Sequence[str], launch: Launch, files: LaunchFiles
) -> list[Launch]:
    """Values of a chart that is not at hand, or cannot be rendered, are read by themselves."""
    problem = None
    if is_readable(chart / CHART):
        try:
            return _rendered(rendering.helm(chart, values, settings, files), launch, files)
        except DoctorError as error:
            problem = error
    plain = launch
    for what in [*settings, *([f"what the chart adds, since {problem}"] if problem else [])]:
        launch = launch.with_unknown(what)
    alone: list[Launch] = []
    for path in values:
        with suppress(DoctorError):
            alone += _plain(path, launch, files)
    if problem and not alone and isinstance(problem, Unfollowed):
        with suppress(DoctorError):
            result = rendering.helm(chart, values, settings, files, lenient=True)
            alone = _rendered(result, plain.in_part(f"some values, since {problem}"), files)
    if problem and not alone:
        raise problem
    return alone


def _plain(path: Path, launch: Launch, files: LaunchFiles) -> list[Launch]:
    roots = [root for root in documents(files.open(path)) if root.is_mapping]
    if launch.starter == ("kubectl", "apply", "-f", "{}") and not any(r["kind"] for r in roots):
        launch = replace(launch, starter=None)
    return list(kubernetes.commands(workloads(roots), launch, files))


def _rendered(result: Rendering, launch: Launch, files: LaunchFiles) -> list[Launch]:
    return _plain(result.output, replace(launch, rendering=result), files)
