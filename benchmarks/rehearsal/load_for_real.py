"""Loads checkpoints with vLLM's own loader and real tensors, to judge a rehearsal's refusals.

Runs in vLLM's interpreter: `python load_for_real.py FLAGS FOLDER...`. Prints one JSON object for
each folder. It shares no code with the rehearsal.
"""

import json
import os
import sys
import tempfile

from vllm.config import set_current_vllm_config
from vllm.distributed import init_distributed_environment, initialize_model_parallel
from vllm.engine.arg_utils import EngineArgs
from vllm.model_executor.model_loader import base_loader, get_model
from vllm.model_executor.models import registry
from vllm.utils.argparse_utils import FlexibleArgumentParser


def load(parser, arguments):
    config = EngineArgs.from_cli_args(parser.parse_args(arguments)).create_engine_config()
    with set_current_vllm_config(config), tempfile.TemporaryDirectory() as folder:
        init_distributed_environment(1, 0, f"file://{folder}/store", 0, "gloo")
        initialize_model_parallel()
        get_model(vllm_config=config)


def main(flags, folders):
    # Both only save time: a second interpreter, and the repacking of weights that have loaded.
    registry._run_in_subprocess = lambda function: function()
    base_loader.process_weights_after_loading = lambda *args: None
    parser = EngineArgs.add_cli_args(FlexibleArgumentParser())
    for folder in folders:
        if not (child := os.fork()):
            error = None
            try:
                load(parser, ["--model", folder, *flags.split()])
            except Exception as raised:
                error = " ".join(f"{type(raised).__name__}: {raised}".split())[:200]
            print(json.dumps({"folder": folder, "error": error}), flush=True)
            os._exit(0)
        os.waitpid(child, 0)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
