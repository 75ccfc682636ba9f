"""Real pip and real uv, in a scratch environment, with wheels that are built here."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from load_doctor.tools.apply import packages
from load_doctor.tools.apply.packages import PackagePlan, install, preview, restore
from load_doctor.tools.domain.change import ChangePackages
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.environment import Environment, read_environment

UPGRADE = ChangePackages(install=["alpha>=2"])


def wheel(folder, name, version, *requirements):
    info = f"{name}-{version}.dist-info"
    needs = "".join(f"Requires-Dist: {line}\n" for line in requirements)
    files = {
        f"{name}/__init__.py": f"VERSION = '{version}'\n",
        f"{name}/only_in_{version}.py": "",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)


def scratch(folder, monkeypatch, installer):
    """An environment with alpha 1 and beta 1, which the index then no longer has."""
    index, python = folder / "index", folder / "venv/bin/python"
    index.mkdir()
    (folder / "uv.toml").write_text(f"no-index = true\nfind-links = ['{index}']\nno-cache = true")
    monkeypatch.setenv("UV_CONFIG_FILE", str(folder / "uv.toml"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    bare = ["--without-pip"] if installer == "uv" else []
    subprocess.run([sys.executable, "-m", "venv", *bare, folder / "venv"], check=True)
    environment = read_environment(Command(argv=[str(python)]), 0, "alpha")
    wheel(index, "alpha", "1", "beta")
    wheel(index, "beta", "1")
    first = preview(ChangePackages(install=["alpha"]), environment)
    assert first.installer == installer
    install(first)
    for old in index.iterdir():
        old.unlink()
    wheel(index, "alpha", "2", "beta>=2", "gamma")
    wheel(index, "beta", "2")
    wheel(index, "gamma", "1")
    return environment


@pytest.fixture
def environment(tmp_path, monkeypatch):
    return scratch(tmp_path, monkeypatch, "uv")


def contents(environment):
    site = environment.search_path[-1]
    paths = (p for p in site.rglob("*") if "__pycache__" not in p.parts)
    return {str(p.relative_to(site)): p.is_file() and p.read_bytes() for p in paths}


@pytest.mark.parametrize("installer", ["uv", pytest.param("pip", marks=pytest.mark.slow)])
def test_preview_install_restore(tmp_path, monkeypatch, installer):
    environment = scratch(tmp_path, monkeypatch, installer)
    environment.source("alpha/__init__.py").write_text("VERSION = 'patched by its user'\n")
    before = contents(environment)

    plan = preview(UPGRADE, environment)
    assert plan.lines() == ["- alpha==1", "+ alpha==2", "- beta==1", "+ beta==2", "+ gamma==1"]
    assert contents(environment) == before

    install(plan)
    code = "import alpha, gamma; print(alpha.VERSION)"
    assert subprocess.check_output([plan.python, "-c", code], text=True) == "2\n"

    for _ in range(2):
        restore(PackagePlan.model_validate_json(plan.model_dump_json()))
        assert contents(environment) == before
    assert not Path(plan.kept).exists()


def test_uninstall(environment):
    before, plan = contents(environment), preview(ChangePackages(uninstall=["Beta"]), environment)
    assert plan.lines() == ["- beta==1"]
    install(plan)
    assert "beta" not in plan.installed()
    restore(plan)
    assert contents(environment) == before


def test_restore_after_a_crash_between_removing_and_installing(environment, monkeypatch):
    before, plan, run = contents(environment), preview(UPGRADE, environment), packages._run
    restore(plan)

    def crash(plan, *_):
        run(plan, "uninstall", "alpha")
        run(plan, "install", "--no-deps", "beta==2")
        raise KeyboardInterrupt

    monkeypatch.setattr(packages, "_run", crash)
    with pytest.raises(KeyboardInterrupt):
        install(plan)
    assert contents(environment) != before
    restore(plan)
    assert contents(environment) == before


def test_a_failed_install_changes_nothing(environment, tmp_path):
    before, plan = contents(environment), preview(UPGRADE, environment)
    (tmp_path / "index/gamma-1-py3-none-any.whl").unlink()
    with pytest.raises(DoctorError, match="gamma"):
        install(plan)
    assert contents(environment) == before


def test_a_stale_plan_is_refused(environment):
    plan = preview(UPGRADE, environment)
    install(preview(ChangePackages(install=["beta==2"]), environment))
    with pytest.raises(DoctorError, match="beta has changed"):
        install(plan)


def test_nothing_to_do_and_nothing_to_be_had(environment):
    assert preview(ChangePackages(install=["alpha"]), environment).moves == []
    with pytest.raises(DoctorError, match="refused"):
        preview(ChangePackages(install=["alpha==9"]), environment)


@pytest.mark.parametrize("text", ["-r list.txt", "a @ file:///a.whl", "./a", "a.tar.gz", ""])
def test_only_names_are_taken(text):
    with pytest.raises(DoctorError, match="not the name of a package"):
        preview(ChangePackages(install=[text]), Environment(python=Path(sys.executable)))


def test_an_upgrade_stays_within_what_other_packages_allow(tmp_path, environment):
    index = tmp_path / "index"
    wheel(index, "delta", "1", "beta<3")
    wheel(index, "beta", "3")
    install(preview(ChangePackages(install=["delta"]), environment))
    environment = read_environment(Command(argv=[str(environment.python)]), 0, "alpha")

    def moved(requirement):
        return preview(ChangePackages(install=[requirement]), environment).lines()

    assert moved("beta>=2") == ["- beta==1", "+ beta==2"]
    assert moved("beta>=3") == ["- beta==1", "+ beta==3"]
