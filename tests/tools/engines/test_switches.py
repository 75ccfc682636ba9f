import pytest

from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.switches.derive import derive_from
from load_doctor.tools.engines.switches.table import Series, Switches, switches_of

FLAGS = [
    *(
        Flag(name=name, takes="none")
        for name in ("--enable-nap", "--enable-pool", "--disable-fuse")
    ),
    Flag(name="--mix-backend"),
]
CONFIG = """
MixBackend = Literal["auto", "fast", "triton"]
VLLM_USE_FAST: bool = True
VLLM_TRACE_ALL: bool = False

def finish(self):
    if self.enable_nap:
        self.enable_pool = True

def is_fast_enabled():
    return envs.VLLM_USE_FAST
"""


def derived(tmp_path, worker):
    files = {"config": CONFIG, "part": "", "worker": f"from vllm.part import run\n{worker}"}
    (package := tmp_path / "vllm").mkdir()
    for name, source in files.items():
        (package / f"{name}.py").write_text(source)
    return derive_from(package, FLAGS)


@pytest.mark.parametrize(
    ("worker", "gates"),
    [
        ("if config.enable_nap: run()", ["enable_nap"]),
        ("x = run() if config.enable_nap is not None else None", ["enable_nap"]),
        ("def f():\n if not config.enable_nap: return\n run()", ["enable_nap"]),
        ("def f(self):\n if c.enable_nap: self.g()\ndef g(self): run()", ["enable_nap"]),
        ("self.naps = config.enable_nap\nif self.naps: run()", ["enable_nap"]),
        ("if is_fast_enabled(): run()", ["VLLM_USE_FAST"]),
        ("if not args.disable_fuse: run()", ["disable_fuse"]),
        ("if not config.enable_nap: run()", None),
        ("if config.enable_nap: run()\nrun()\nrun()", None),
        ("if config.unknown_name: run()", None),
    ],
)
def test_an_option_gates_a_module_that_is_mostly_called_under_it(tmp_path, worker, gates):
    assert derived(tmp_path, worker).gates.get("vllm/part") == gates


def test_defaults_choices_and_implied_options_are_read(tmp_path):
    switches = derived(tmp_path, "")
    assert switches.on_by_default == ["VLLM_USE_FAST", "disable_fuse"]
    assert switches.choices == {"mix_backend": ["auto", "fast", "triton"]}
    assert switches.implies == {"enable_nap": ["enable_pool"]}


def test_a_series_gives_each_release_back():
    old, new = Switches(gates={"a/b": ["x"]}), Switches(gates={"a/c": ["x"]}, on_by_default=["y"])
    series = Series.of({"0.10.0": new, "0.9.0": old})
    assert [series.at(0), series.at(1)] == [old, new]


def test_the_shipped_table_differs_by_release():
    assert "vllm/v1/spec_decode" not in switches_of("vllm", "0.7.3").gates
    assert "speculative_config" in switches_of("vllm", "0.33.0").gates["vllm/v1/spec_decode"]
