"""The reader of vLLM's flags, on source in both of the styles that vLLM has used."""

import pytest

from load_doctor.tools.engines.vllm.declarations import read_flags

SPELLED_OUT = """
parser.add_argument("model_tag", type=str)
parser.add_argument("--tensor-parallel-size", "-tp", type=int, default=1)
parser.add_argument("--dtype", type=str, choices=["auto", "half"])
parser.add_argument("--max-model-len", type=int)
parser.add_argument("--enforce-eager", action="store_true")
parser.add_argument("--enable-chunked-prefill", action=StoreBoolean, nargs="?")
parser.add_argument("--served-model-name", nargs="+", type=str)
parser.add_argument("--device", choices=DEVICES_FROM_ELSEWHERE)
for name, kind in [("--deprecated", str)]:
    parser.add_argument(name, type=kind)
"""
CONFIG = """
CacheDType = Literal["auto", "fp8"]

class Pooler:
    kind: str = "mean"

class CacheConfig:
    cache_dtype: CacheDType = "auto"
    backend: Literal["ray", "mp"] | str | None = None
    utilization: float = Field(default=0.9, gt=0, le=1)
    enable_prefix_caching: bool | None = None
    pooler: Pooler | None = None
    sizes: list[int] = []
"""
DERIVED = """
cache = get_kwargs(CacheConfig)
group.add_argument("--kv-cache-dtype", **cache["cache_dtype"])
group.add_argument("--backend", **cache["backend"])
group.add_argument("--utilization", **cache["utilization"])
group.add_argument("--enable-prefix-caching", **cache["enable_prefix_caching"])
group.add_argument("--pooler", **cache["pooler"])
group.add_argument("--sizes", **cache["sizes"])
group.add_argument("--unreadable", **elsewhere["x"])

class FrontendArgs:
    port: int = 8000
"""


@pytest.fixture
def flags_of(tmp_path):
    def read(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return {flag.name: flag for flag in read_flags(tmp_path)}

    return read


def test_flags_that_are_spelled_out(flags_of):
    flags = flags_of({"engine/arg_utils.py": SPELLED_OUT})
    parallel = flags["--tensor-parallel-size"]
    assert (parallel.aliases, parallel.type) == (("-tp",), "int")
    assert flags["--dtype"].choices == ("auto", "half")
    assert flags["--max-model-len"].type == "size"
    assert flags["--enforce-eager"].takes == "none"
    assert flags["--enable-chunked-prefill"].takes == "optional"
    assert flags["--served-model-name"].takes == "many"
    assert flags["--device"].choices == ()
    assert "--deprecated" in flags and "model_tag" not in flags
    assert (parallel.default, flags["--enforce-eager"].default) == ("1", "False")


def test_flags_of_other_commands_are_left_out(flags_of):
    script = 'serve_parser.add_argument("--config")\nchat_parser.add_argument("--url")'
    assert {"--config", "--url"} & flags_of({"scripts.py": script}).keys() == {"--config"}


def test_flags_that_are_derived_from_config_fields(flags_of):
    flags = flags_of({"engine/arg_utils.py": DERIVED, "config/cache.py": CONFIG})
    assert flags["--kv-cache-dtype"].choices == ("auto", "fp8")
    assert flags["--backend"].choices == ()
    assert 0 < flags["--utilization"].minimum < flags["--utilization"].maximum == 1
    assert flags["--enable-prefix-caching"].negations == ("--no-enable-prefix-caching",)
    assert flags["--utilization"].default == "0.9"
    assert flags["--pooler"].type == "json"
    assert flags["--sizes"].takes == flags["--unreadable"].takes == "many"
    assert flags["--port"].maximum == 65535


def test_a_release_that_pairs_enable_with_disable(flags_of):
    files = {"engine/arg_utils.py": DERIVED, "config.py": CONFIG}
    flags = flags_of(files | {"utils/argparse_utils.py": "class EnableDisableAction: ..."})
    assert "--disable-prefix-caching" in flags["--enable-prefix-caching"].negations
