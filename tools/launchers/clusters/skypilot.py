"""A SkyPilot task: its `run` script, with its variables and accelerators."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from load_doctor.tools.domain.change import EditLaunch
from load_doctor.tools.launchers.launch import Launch, Mount, Site, Variable
from load_doctor.tools.launchers.shell.script import commands_of
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles
from load_doctor.tools.launchers.syntax.words import Word, implied
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml

WORKDIR = "/sky_workdir"


def is_task(root: Yaml) -> bool:
    return bool(root["run"].value and (root["resources"] or root["envs"] or root["setup"]))


def task(root: Yaml, outside: Launch, files: LaunchFiles) -> Launch:
    asked, nodes = root.at("resources.accelerators"), root["num_nodes"].number() or 1
    choices = [f"{k.value}:{v.value}".rstrip(":") for k, v in asked.pairs()]
    choices += [item.value for item in (asked, *asked) if item.value]
    models, counts = (
        {re.sub(r":\d+$", "", choice) for choice in choices},
        {int(found[1]) if (found := re.search(r":(\d+)$", choice)) else 1 for choice in choices},
    )
    # Among alternatives, SkyPilot takes whichever is available.
    gpus, model = min(counts) if len(counts) == 1 else None, min(models) if len(models) == 1 else ""
    gpus = None if "tpu" in model.lower() else gpus

    def change(wanted: EditLaunch) -> list[Edit]:
        if wanted.machines:
            return [root.put(["num_nodes"], wanted.machines)]
        return [asked.replaced(f"{model}:{wanted.gpus}")] if wanted.gpus and asked.value else []

    def declare(variables: Mapping[str, str | None]) -> list[Edit]:
        given = {name: value for name, value in variables.items() if value is not None}
        return [root.extend("envs", given)] if given else []

    env = {
        key.value: Variable(
            value.word() if value.value else Word(f"${key.value}", unknown=f"${key.value}"),
            key.span().through((value or key).span()).removal,
        )
        for key, value in (*root["envs"].pairs(), *root["secrets"].pairs())
    }
    synced = root["workdir"].value and str(Path(outside.cwd, root["workdir"].value))
    mounts = (Mount(synced or None, WORKDIR), Mount(None, "/"))
    image = root.at("resources.image_id").value.removeprefix("docker:")
    site = Site("task", image, WORKDIR, mounts, gpus, model, nodes, change=change)
    launch = replace(outside, cwd=WORKDIR, env=env, declare=declare, site=site)
    launch = launch.setting(SKYPILOT_NUM_NODES=str(nodes))
    if gpus:
        launch = launch.setting(SKYPILOT_NUM_GPUS_PER_NODE=str(gpus))
    setup = commands_of(root["setup"].word().as_text(), launch, files) if root["setup"] else ()
    return replace(launch, words=(*implied("bash", "-c"), root["run"].word()), earlier=setup)
