"""Whether a source file shows the message that a case's signatures match."""

import re

_JOINT = r"[\"']\s*[\\+]?\s*f?[\"']"
_NOT_LITERAL = re.compile(r"\\[dwS]|\?P<\w+>|\[[^\]]*\]|\{[\d,]+\}|[()|]|(?<!\\)\.")


def plain(text):
    """Lower-case words, with adjacent string literals joined."""
    return " ".join(re.findall(r"[a-z0-9]+", re.sub(_JOINT, "", text).lower()))


def phrases(case):
    """Each run of four literal words in a signature, or a shorter one that stands alone."""
    for signature in case.signatures:
        for run in _NOT_LITERAL.split(re.sub(r"\\[Wsb](?:\{[\d,]+\}|[?+*])?", " ", signature)):
            words = plain(run).split()
            for start in range(max(1, len(words) - 3)):
                phrase = " ".join(words[start : start + 4])
                if len(phrase) >= 12 and not re.fullmatch(r"\w+error", phrase):
                    yield phrase


def shows_message(case, source):
    text = plain(source)
    filled = re.sub(r"\{[\w.!()\[\]]*\}|%z?[sdu]", "1", re.sub(_JOINT, "", source))
    return any(phrase in text for phrase in phrases(case)) or any(
        re.search(signature, filled, re.IGNORECASE) for signature in case.signatures
    )
