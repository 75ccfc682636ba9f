import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.github.reports import HEADS, REPO

ROOT = Path(__file__).parents[2]


def test_the_documented_workflow_is_ten_lines_and_passes_actionlint(tmp_path):
    workflow = re.search(r"```yaml\n(on:.*?)```", (ROOT / "docs/bot.md").read_text(), re.S)[1]
    assert len(workflow.splitlines()) <= 10
    assert yaml.safe_load(workflow)["permissions"] == {"issues": "write"}
    # As a local action, action.yml is checked along with the workflow.
    (tmp_path / ".git").mkdir()
    (tmp_path / "action.yml").write_text((ROOT / "action.yml").read_text())
    (folder := tmp_path / ".github" / "workflows").mkdir(parents=True)
    (folder / "doctor.yml").write_text(workflow)
    local = re.sub(r"- uses: .*", "- {uses: ./, with: {dry-run: true}}", workflow)
    (folder / "local.yml").write_text(local)
    subprocess.run([ROOT / ".engines/bot-tools/bin/actionlint"], cwd=tmp_path, check=True)


def test_the_actions_last_step_posts_the_comment(github, tmp_path):
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    assert not [step for step in steps if "${{" in step.get("run", "")]
    (tmp_path / "load-doctor").symlink_to(sys.prefix)
    event = {"issue": github.add_issue(REPO, "", HEADS), "repository": {"full_name": REPO}}
    (file := tmp_path / "event.json").write_text(json.dumps(event))
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_EVENT_PATH": str(file), "DRY_RUN": "false"}
    subprocess.run(["bash", "-ec", steps[-1]["run"]], env=os.environ | runner, check=True)
    assert len(github.comments[REPO, 1]) == 1
