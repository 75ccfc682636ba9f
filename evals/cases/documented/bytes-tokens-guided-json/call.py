"""Decodes under vLLM 0.4.0's own adapter for outlines, always taking the last token allowed."""

import runpy
import sys
from pathlib import Path
from unittest.mock import MagicMock

import torch

NOT_NEEDED = (
    "vllm.model_executor.sampling_metadata",
    "vllm.model_executor.utils",
    "outlines.generate",
    "outlines.models",
    "outlines.function",
    "outlines.prompts",
    "outlines.base",
)


def load(options):
    sys.modules.update({name: MagicMock() for name in NOT_NEEDED})
    import outlines
    from vllm.model_executor.guided_logits_processors import JSONLogitsProcessor

    outlines.disable_cache()
    tokenizer = runpy.run_path(Path(options.model, "tokenization_ranks.py"))["RanksTokenizer"]()

    def answer(request):
        if "guided_json" not in request:
            return "unguided"
        processor, ids = JSONLogitsProcessor(request["guided_json"], tokenizer), []
        while (token := int(processor(ids, torch.arange(129.0)).argmax())) < 128:
            ids.append(token)
        return bytes(ids).decode()

    return answer
