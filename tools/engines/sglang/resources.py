"""How SGLang uses its devices. Read from the source of 0.4.5 and 1.0."""

from dataclasses import replace

from load_doctor.tools.engines.base import Device, Resources
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.sglang.memory import memory_use
from load_doctor.tools.engines.traits import Kernels, Traits
from load_doctor.tools.engines.versions import between, since
from load_doctor.tools.host.environment import Environment
from load_doctor.tools.host.gpu import Gpus

_DENSE_LAYERS = (
    "From SGLang 0.4.5.post2, keep the dense layers whole with --moe-dense-tp-size 1 "
    "and the experts whole with DeepEP; that flag alone leaves the experts misaligned"
)


class SglangResources(Resources):
    def device(self, call: ParsedCommand, has_gpu: bool) -> Device:
        chosen = call.get("device")
        if chosen is None and call.command.environ().get("SGLANG_USE_CPU_ENGINE") == "1":
            chosen = "cpu"
        if chosen in (None, "cuda"):
            return super().device(call, has_gpu)
        return "cpu" if chosen == "cpu" else "unknown"

    def gpus(self, call: ParsedCommand, gpus: Gpus) -> Gpus:
        flags = "--base-gpu-id", "--gpu-id-step"
        first, step = (max(0, call.syntax.size(call.value(flag) or "") or 0) for flag in flags)
        if not first and step <= 1:
            return gpus
        return replace(gpus, visible=gpus.visible[first :: step or 1], chosen_by=flags[not first])

    def traits(
        self, call: ParsedCommand, version: str | None, device: Device, environment: Environment
    ) -> Traits:
        # `--device cpu` alone pads the config, and the loader then does not pad the weights.
        asked = call.command.environ().get("SGLANG_USE_CPU_ENGINE") == "1"
        cpu_engine = asked or environment.version("sglang-cpu") is not None
        return Traits(
            Kernels(least_capability=75, falls_back_to_float16=True),
            memory=memory_use(call, version),
            dense_layers_advice=_DENSE_LAYERS,
            pads_shapes=device == "cpu" and cpu_engine,
            vocab_multiple=0 if since(version, "0.4.6") else 64,
            refines_expert_blocks=device != "cpu" and between(version, "0.5.5", "1.0"),
            pipelines=since(version, "0.4.7") and device != "cpu",
            pipelined_types=frozenset(
                {"llama", "mistral", "mixtral", "qwen2", "qwen3", "qwen2_moe", "qwen3_moe"}
                | ({"deepseek_v2", "deepseek_v3", "glm4_moe"} if since(version, "1.0") else set())
            ),
            fraction_of_free=True,
            bind_variable="SGLANG_CPU_OMP_THREADS_BIND",
            current=since(version, "1.0"),
            reshaping_flags=("model-impl", "-cp-", "context-parallel", "eplb", "moe-dp", "dwdp"),
            saving_flags=("offload-", "torchao", "gpu-id", "kt-"),
        )
