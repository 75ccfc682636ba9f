"""Image and audio input: a request with one is accepted, and its content reaches the model."""

from base64 import b64encode

import httpx

from load_doctor.tools.domain.service import Modality
from load_doctor.tools.engines.api import Body
from load_doctor.tools.trial.symptoms import MEDIA_IGNORED
from load_doctor.tools.trial.verifiers import samples
from load_doctor.tools.trial.verifiers.session import Session, user
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed

_PAIRS = {"image": "a red image and a blue one", "audio": "speech and a tone"}


def verify_media(modality: Modality, session: Session) -> Verdict:
    """Must run alone: in a batch with other requests, equal inputs give slightly unequal scores."""
    try:
        first, second = (_scores(session, part) for part in _parts(modality))
    except httpx.HTTPStatusError as error:
        if session.service.chat or "template" not in error.response.text:
            raise
        return not_checked("the model has no chat template to put the input into")
    if not first:
        return not_checked("the input is accepted, but the engine gives no scores to compare")
    if None in first:
        return failed(MEDIA_IGNORED, f"with {modality} input, the model computes NaN")
    if first == second:
        detail = f"{_PAIRS[modality]} give exactly the same scores"
        return failed(MEDIA_IGNORED, f"{modality} input does not reach the model: {detail}")
    return passed(f"{_PAIRS[modality]} give different scores")


def _parts(modality: Modality) -> list[Body]:
    if modality == "image":
        images = (b64encode(samples.square(rgb)).decode() for rgb in (b"\xff\0\0", b"\0\0\xff"))
        urls = (f"data:image/png;base64,{image}" for image in images)
        return [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    sounds = (b64encode(sound).decode() for sound in (samples.speech(), samples.tone()))
    return [{"type": "input_audio", "input_audio": {"data": s, "format": "wav"}} for s in sounds]


def _scores(session: Session, part: Body) -> list[float | None]:
    """Those of the runners-up too, since the first token may be certain whatever the input."""
    message = user([part, {"type": "text", "text": "Describe this."}])
    body = {"messages": [message], "max_tokens": 2, "temperature": 0, **session.free_text}
    reply = session.api.post("/v1/chat/completions", body | {"logprobs": True, "top_logprobs": 5})
    tokens = (reply["choices"][0].get("logprobs") or {}).get("content") or []
    return [other["logprob"] for token in tokens for other in token["top_logprobs"]]
