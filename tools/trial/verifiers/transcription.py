"""Transcription: a spoken sentence comes back as its words."""

import re

from load_doctor.tools.trial.symptoms import DEGENERATE
from load_doctor.tools.trial.verifiers import samples
from load_doctor.tools.trial.verifiers.session import Session
from load_doctor.tools.trial.verifiers.verdict import Verdict, failed, not_checked, passed


def verify_transcription(session: Session) -> Verdict:
    text = _transcript(session, samples.speech())
    if session.untrained:
        return passed("transcribed a recording")
    words, spoken = re.findall(r"\w+", text.lower()), set(samples.SPOKEN.split())
    if len(spoken.intersection(words)) >= 3:
        return passed(f"transcribes {text.strip()[:60]!r}")
    repeats = len(set(text)) < 4 or len(words) > 3 * len(set(words))
    if repeats or text == _transcript(session, samples.tone()):
        return failed(DEGENERATE, f"its transcription of {samples.SPOKEN!r} is {text[:80]!r}")
    return not_checked(f"it heard {text[:60]!r} in English speech, and may know another language")


def _transcript(session: Session, sound: bytes) -> str:
    fields = {"model": session.api.model, "temperature": 0, "max_completion_tokens": 32}
    reply = session.api.client.post(
        "/v1/audio/transcriptions", data=fields, files={"file": ("sound.wav", sound, "audio/wav")}
    )
    return str(reply.raise_for_status().json()["text"])
