"""SGLang's start-up, step by step, for the rehearsal worker. Runs in SGLang's interpreter.

It follows what a scheduler process does before and while it loads the model. A release whose
internals differ fails in this file, which the worker reports as not checked.
"""

import argparse
import importlib
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from load_doctor.tools.rehearsal_worker.driver import Unrehearsable, is_quantized
from load_doctor.tools.rehearsal_worker.isolation import join_fake_world
from load_doctor.tools.rehearsal_worker.meta import real_tensors

_ONE_RANK = (
    *("tp_size", "pp_size", "dp_size", "ep_size", "nnodes", "node_rank", "dist_init_addr"),
    *("attn_cp_size", "attn_dp_size", "moe_dp_size", "dcp_size", "moe_dense_tp_size"),
    *("enable_dp_attention", "enable_dp_lm_head", "enable_eplb", "ep_num_redundant_experts"),
    *("moe_a2a_backend", "enable_two_batch_overlap"),
)
"""The arguments that are put back to their defaults."""
_KERNEL_SETTINGS = {
    "layers.moe": "initialize_moe_config",
    "layers.quantization.fp8_utils": "initialize_fp8_gemm_config",
    "layers.quantization.unquant": "initialize_bf16_gemm_config",
    "layers.quantization.fp4_utils": "initialize_fp4_gemm_config",
}


def _module(name: str) -> Any:
    return importlib.import_module(f"sglang.srt.{name}")


@contextmanager
def _simulating() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise Unrehearsable(f"the scheduler could not be simulated: {error!r}") from error


class Driver:
    def __init__(self) -> None:
        os.environ["SGLANG_HOST_IP"] = "127.0.0.1"
        _module("plugins").load_plugins()
        self.server_args, self.context = _module("server_args"), _module("runtime_context")
        self.loading = _module("model_loader.loader")
        # Imports every model, which takes longer than all the rest.
        _module("models.registry")
        self.trusts_code = self.quantized = self.generates = False
        self.is_whole = self.uses_gpu = False
        self.pipeline_stages = 1
        self.hf_config: Any = None

    def parse(self, arguments: list[str]) -> None:
        """Stops before ServerArgs is made, which is when some releases first read the model."""
        if arguments[:1] == ["serve"]:
            if any(word.startswith(("--model-type", "--dry-run")) for word in arguments):
                raise Unrehearsable("`sglang serve` chooses its own backend for these flags")
            positional = arguments[1:] and not arguments[1].startswith("-")
            arguments = ["--model-path", *arguments[1:]] if positional else arguments[1:]
        server_args = self.server_args.ServerArgs
        self.create = server_args.from_cli_args
        server_args.from_cli_args = lambda args: args
        try:
            self.args = self.server_args.prepare_server_args(arguments)
        finally:
            server_args.from_cli_args = self.create
        self.trusts_code, self.args.trust_remote_code = self.args.trust_remote_code, False

    def configure(self, folder: str, whole: bool) -> None:
        args, self.quantized = self.args, is_quantized(Path(folder))
        if args.tokenizer_path == args.model_path:
            args.tokenizer_path = None
        args.model_path, args.revision = folder, None
        if whole:
            parser = argparse.ArgumentParser()
            self.server_args.ServerArgs.add_cli_args(parser)
            for name in (*_ONE_RANK, *(() if self.quantized else ("quantization",))):
                if hasattr(args, name):
                    setattr(args, name, parser.get_default(name))
        self.record = self.create(args)
        self.record.resolve_once()
        self.record.check_server_args()
        settings = _module("arg_groups.model_override_base").resolving_view(self.record)
        self.model_config = _module("configs.model_config").ModelConfig.from_server_args(
            self.record
        )
        self.settings, self.hf_config = settings, self.model_config.hf_config
        self.pipeline_stages, self.uses_gpu = settings.pp_size, settings.device != "cpu"
        self.generates = self.model_config.is_generation
        self.quantizes = self.model_config.quantization is not None and not self.quantized
        self.is_whole = settings.tp_size * settings.pp_size == 1 and not self.quantizes

    def load_tokenizer(self) -> None:
        settings = self.settings
        if not settings.skip_tokenizer_init:
            _module("hf_transformers").get_tokenizer(
                settings.tokenizer_path,
                tokenizer_mode=settings.tokenizer_mode,
                trust_remote_code=False,
            )

    def build(self, pipeline_stage: int) -> Any:
        with _simulating():
            self._join(pipeline_stage)
            load_config = _module("configs.load_config").LoadConfig(
                load_format=self.settings.load_format, download_dir=self.settings.download_dir
            )
        size = self.settings.tp_size
        if self.settings.device == "cpu":
            pad = _module("configs.update_config").adjust_config_with_unaligned_cpu_tp
            self.model_config = pad(self.model_config, load_config, size)
        with _simulating():
            self._select_model()
        self.loader = self.loading.get_model_loader(load_config, self.model_config)
        quantization = self.loading._get_quantization_config(self.model_config, load_config)
        with self.loading.set_default_torch_dtype(self.model_config.dtype):
            model = self.loading._initialize_model(self.model_config, load_config, quantization)
        parallel = self.context.get_parallel()
        _module("model_executor.model_runner").check_quantized_moe_compatibility(
            model_config=self.model_config,
            tp_size=size,
            moe_ep_size=parallel.moe_ep_size,
            moe_dp_size=parallel.moe_dp_size,
        )
        return model

    def _join(self, pipeline_stage: int) -> None:
        size = self.settings.tp_size
        rank = (pipeline_stage + 1) * size - 1
        ranks = self.context.SpawnRanks(world_rank=rank, gpu_id=0)
        self.context.publish(self.record, role="scheduler", ranks=ranks)
        coordinator = _module("distributed.parallel_state").GroupCoordinator
        join_fake_world(rank, size * self.pipeline_stages, coordinator)
        _module("distributed.bootstrap")._init_parallel_groups(
            backend="fake", dist_init_method="", server_args=self.record, gpu_id=0
        )
        for module, function in _KERNEL_SETTINGS.items():
            getattr(_module(module), function)()

    def _select_model(self) -> None:
        execution, experts = _module("configs.model_execution"), _module("eplb.expert_location")
        target = execution.ModelRole.TARGET
        _module("distributed.bootstrap").init_layer_runtime(model_config=self.model_config)
        configs = execution.resolve_model_execution_configs({target: self.model_config})
        self.context.install_model_execution_configs(configs)
        # Stays open for as long as this process lives.
        self.scope = ExitStack()
        self.scope.enter_context(execution.model_role_scope(target))
        rank = self.context.get_parallel().moe_ep_rank
        with real_tensors():
            places = experts.compute_initial_expert_location_metadata(
                model_config=self.model_config, moe_ep_rank=rank
            )
        experts.set_global_expert_location_metadata(places)

    def weight_files(self, model: Any) -> list[str]:
        if self.quantizes:
            raise Unrehearsable("the weights are quantized while they load")
        if type(self.loader) is not self.loading.DefaultModelLoader:
            raise Unrehearsable(f"the weights are read by {type(self.loader).__name__}")
        sources = self.loader.resolve_model_weights(self.model_config, model)
        return [file for source in sources for file in source.weight_files]

    def load(self, model: Any, weights: Iterable[tuple[str, Any]]) -> Any:
        with self.loading.set_default_torch_dtype(self.model_config.dtype):
            return model.load_weights(weights)

    def verify(self, model: Any, loaded: Any) -> None:
        """SGLang has no general check."""
