"""Which verifiers a service needs."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from load_doctor.tools.domain import service as parts
from load_doctor.tools.domain.service import Service, Task
from load_doctor.tools.trial import symptoms
from load_doctor.tools.trial.verifiers import completion, listing, pooling
from load_doctor.tools.trial.verifiers.adapters import verify_adapter
from load_doctor.tools.trial.verifiers.chat import verify_chat
from load_doctor.tools.trial.verifiers.media import verify_media
from load_doctor.tools.trial.verifiers.reasoning import verify_reasoning
from load_doctor.tools.trial.verifiers.session import Session
from load_doctor.tools.trial.verifiers.speculation import verify_speculation
from load_doctor.tools.trial.verifiers.structured_output import verify_structured_output
from load_doctor.tools.trial.verifiers.tokenizer import verify_tokenizer
from load_doctor.tools.trial.verifiers.tool_calls import verify_tool_calls
from load_doctor.tools.trial.verifiers.transcription import verify_transcription
from load_doctor.tools.trial.verifiers.verdict import Verdict


class Check(NamedTuple):
    part: str
    verifier: Callable[[Session], Verdict]
    refused: str = symptoms.REQUEST
    """The symptom if the engine answers one of its requests with an error."""
    alone: bool = False
    """No other request may share its batch, as when it compares scores exactly."""


TASKS: dict[Task, Check] = {
    "generate": Check(parts.TASK_PARTS["generate"], completion.verify_completion),
    "embed": Check(parts.TASK_PARTS["embed"], pooling.verify_embeddings, symptoms.TASK),
    "classify": Check(parts.TASK_PARTS["classify"], pooling.verify_classification, symptoms.TASK),
    "rerank": Check(parts.TASK_PARTS["rerank"], pooling.verify_reranking, symptoms.TASK),
    "transcribe": Check(parts.TASK_PARTS["transcribe"], verify_transcription, symptoms.AUDIO),
}
_REFUSED = {"image": symptoms.IMAGE, "audio": symptoms.AUDIO}


def generation_checks(service: Service) -> list[Check]:
    """A part comes after those that it depends on, so that the first failure is the cause."""
    # With LoRA enabled, vLLM's CPU backend crashes if it scores a prompt in a batch with others.
    scores_alone = service.lora
    optional = [
        Check(parts.STRUCTURED_OUTPUT, verify_structured_output, symptoms.STRUCTURED),
        Check(parts.REASONING, verify_reasoning, symptoms.REASONING),
        Check(parts.TOOL_CALLS, verify_tool_calls, symptoms.TOOLS),
        Check(parts.SPECULATION, verify_speculation, symptoms.SPECULATION),
    ]
    return [
        Check("tokenizing", verify_tokenizer),
        Check("likelihood", completion.verify_likelihood, alone=scores_alone),
        *(
            Check(adapter.part, partial(verify_adapter, adapter), symptoms.ADAPTER, alone=True)
            for adapter in service.adapters
        ),
        Check(parts.CHAT, verify_chat, symptoms.CHAT, alone=scores_alone),
        *(check for check in optional if check.part in service.parts()),
        *(
            Check(
                f"{modality} input", partial(verify_media, modality), _REFUSED[modality], alone=True
            )
            for modality in sorted(service.inputs)
        ),
    ]


def listing_checks(service: Service) -> list[Check]:
    return [
        *([Check("context", listing.verify_context)] if service.context else []),
        *(Check(f"served name {n}", partial(listing.verify_name, n)) for n in service.names),
    ]
