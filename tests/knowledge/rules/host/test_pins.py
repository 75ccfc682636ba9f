import pytest

from load_doctor.knowledge.rules.host import pins
from load_doctor.tools.domain.report import Frame, Report, RootError
from tests.support.launches import SMOL, Trial, installed

REQUIRED = [
    "torch==2.14.0",
    "transformers<5.21,>=5.16.1",
    "msgspec",
    'six==0.1; python_version < "3.9"',
    'six==0.2; extra == "audio"',
]
SOUND = {"torch": "2.14.0+cpu", "transformers": "5.19.0", "msgspec": "0.19", "six": "1.16"}
INSIDE = [Frame(path="/venv/lib/site-packages/transformers/modeling_utils.py")]


def trial(folder, versions, error=None):
    packages = {f"{name}-{version}": () for name, version in (SOUND | versions).items() if version}
    environment = installed(folder / "site", {"vllm-0.33.0": REQUIRED, **packages})
    return Trial(pins, folder, SMOL, environment=environment, report=Report(error=error))


@pytest.mark.parametrize(
    ("versions", "error", "codes"),
    [
        ({}, None, []),
        ({"msgspec": None}, None, []),
        ({"torch": "2.13.0"}, None, ["pin-broken?"]),
        ({}, RootError(type="TypeError", message="", frames=INSIDE), []),
        (
            {"transformers": "4.0"},
            RootError(type="ValueError", message="", frames=INSIDE),
            ["pin-broken?"],
        ),
    ],
)
def test_a_broken_pin_alone_is_a_warning(tmp_path, versions, error, codes):
    found = trial(tmp_path, versions, error)
    assert found.codes == codes
    assert not codes or found.repairs() == []


@pytest.mark.parametrize(
    ("kind", "message", "wanted"),
    [
        ("ImportError", "cannot import name 'X' from 'transformers'", "transformers<5.21,>=5.16.1"),
        ("ImportError", "_C.abi3.so: undefined symbol: _ZN3c104cuda9SetDeviceEi", "torch==2.14.0"),
        ("ModuleNotFoundError", "No module named 'msgspec'", "msgspec"),
    ],
)
def test_the_log_picks_the_one_to_change(tmp_path, kind, message, wanted):
    versions = {"torch": "2.13.0", "transformers": "4.40.0", "msgspec": None}
    (finding,) = trial(tmp_path, versions, RootError(type=kind, message=message)).findings()
    assert finding.blocks_launch and finding.fixes[0].safety == "risky"
    assert finding.fixes[0].changes[0].install == [wanted]


def test_a_library_on_the_way_has_requirements_too(tmp_path):
    packages = {"vllm-0.33.0": ["transformers"], "transformers-5.19.0": ["regex>=2025"]}
    environment = installed(tmp_path / "site", packages | {"regex-2019.1": ()})

    def findings(frames):
        error = RootError(type="ImportError", message="regex>=2025 is required", frames=frames)
        report = Report(error=error)
        return Trial(pins, tmp_path, SMOL, environment=environment, report=report).findings()

    (finding,) = findings(INSIDE)
    assert finding.cause.startswith("transformers 5.19.0 requires")
    assert finding.fixes[0].changes[0].install == ["regex>=2025"]
    assert findings([]) == []
