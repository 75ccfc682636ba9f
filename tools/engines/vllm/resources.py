"""How vLLM uses its devices. Read from the source of 0.2.0 to 0.6.6, and of 0.33."""

from dataclasses import replace

from load_doctor.tools.engines.base import Device, Resources
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.engines.traits import Kernels, Traits
from load_doctor.tools.engines.versions import between, since
from load_doctor.tools.engines.vllm.memory import memory_use
from load_doctor.tools.host.environment import Environment
from load_doctor.tools.host.gpu import VARIABLE, Gpus

_OVERFLOWING = ("gemma2", "gemma3", "gemma3_text", "glm4")


class VllmResources(Resources):
    def device(self, call: ParsedCommand, has_gpu: bool) -> Device:
        if call.abilities.runs_on_cpu or call.command.environ().get("VLLM_TARGET_DEVICE") == "cpu":
            return "cpu"
        return super().device(call, has_gpu)

    def gpus(self, call: ParsedCommand, gpus: Gpus) -> Gpus:
        listed = call.value("--device-ids")
        if not listed or call.get("executor") == "ray":
            return gpus
        # Numbers are physical ones, unless the variable is set: they then index its entries.
        by_position = bool(call.command.environ().get(VARIABLE))
        named = {str(n if by_position else gpu.index): gpu for n, gpu in enumerate(gpus.visible)}
        named |= {gpu.uuid: gpu for gpu in gpus.visible if gpu.uuid}
        chosen = (named.get(entry.strip()) for entry in listed.split(","))
        return replace(gpus, visible=tuple(filter(None, chosen)), chosen_by="--device-ids")

    def traits(
        self, call: ParsedCommand, version: str | None, device: Device, environment: Environment
    ) -> Traits:
        return Traits(
            Kernels(
                auto_keeps_bfloat16=not since(version, "0.8"),
                overflow_in_float16=_OVERFLOWING if since(version, "0.10") else (),
                refuses_variants=since(version, "0.33"),
                bitsandbytes_plugin="vllm-bnb-plugin",
            ),
            memory=memory_use(call, version),
            queues_in_shm=True,
            replicates_kv_heads=since(version, "0.2.2"),
            vocab_multiple=64,
            # Later releases skip the check, and whether the scales then load depends on the model.
            checks_fused_blocks=None if since(version, "0.7") else True,
            refines_expert_blocks=between(version, "0.12", "0.33"),
            experts_span_replicas=True,
            pipelines=since(version, "0.5.1"),
            replicas=since(version, "0.9"),
            cache_holds_context=since(version, "0.3"),
            default_fraction=0.92 if since(version, "0.20") else 0.9,
            checks_free_memory=since(version, "0.10"),
            bind_variable="VLLM_CPU_OMP_THREADS_BIND",
            unbound="nobind",
            current=since(version, "0.33"),
            reshaping_flags=("model-impl", "context-parallel", "eplb", "moe-backend", "all2all"),
            saving_flags=(
                *("offload-group", "offload-backend", "blocks-override", "sliding-window"),
                *("kv-sharing", "kv-cache-dtype-skip", "quantization-config", "runner", "convert"),
            ),
        )
