"""The question of `doctor plan`, and the object that its `--json` prints."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field

from load_doctor.agent.result import EngineId
from load_doctor.tools.domain.findings import Finding


@dataclass(frozen=True)
class Wanted:
    context: int = 0
    """Tokens in a request; 0 for the longest that fits."""
    concurrency: int = 1
    kv_cache_dtype: str | None = None
    quantization: str | None = None


class Option(BaseModel, frozen=True):
    name: str
    tp: int = 1
    pp: int = 1
    dp: int = 1
    ep: int = 1
    nodes: int = 1
    servers: int = 1
    """Copies of the command that the GPUs have room for."""
    gpus: int
    hardware: str
    """As `--gpus` takes it."""
    weights_bytes: int
    """On the fullest GPU, as is the cache. For llama.cpp, on all GPUs together."""
    cache_bytes: int
    context: int
    concurrency: int
    """Requests of that length that all servers hold at once."""
    gpu_layers: int | None = None
    """llama.cpp only: the layers on the GPUs, of `layers`, and the bytes left on the host."""
    layers: int | None = None
    host_bytes: int | None = None
    command: list[str]


class Alternative(BaseModel, frozen=True):
    """What would fit, when the workload does not."""

    summary: str
    layout: Option


class Layouts(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True, populate_by_name=True)

    schema_version: int = Field(default=1, alias="schema")
    model: str
    engine: EngineId
    gpus: list[str]
    """Empty when none were given or found: the layouts are then each on hardware of their own."""
    weights_bytes: int
    context_limit: int | None
    layouts: list[Option]
    """Best first."""
    alternatives: list[Alternative] = []
    findings: list[Finding] = []
    """Faults that no layout avoids."""
    notes: list[str] = []
