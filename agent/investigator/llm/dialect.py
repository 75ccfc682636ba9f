"""What a server's refusal teaches about it, so that the next request can pass."""

import re
from collections.abc import Collection

from load_doctor.agent.model_settings import LEAST_CONTEXT, ModelSettings

_UNKNOWN_FIELD = re.compile(
    r"extra.(forbidden|inputs|fields)|unsupported|not (supported|permitted|allowed)|unknown"
    r"|unrecognized|unexpected|additional propert",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(r"context[ _](length|size|window)|max_model_len|prompt is too long", re.I)
_REPLY_CAP = re.compile(r"max_?(completion_?|output_?|new_?)?tokens", re.IGNORECASE)
_NO_TOOLS = re.compile(r"tool|function.call", re.IGNORECASE)
_LEAST_REPLY = 256


def adapted(
    settings: ModelSettings, refusal: str, optional: Collection[str]
) -> ModelSettings | None:
    """None if it teaches nothing. `optional` are the fields that the request could do without."""
    named = [name for name in optional if re.search(rf"\b{re.escape(name)}\b", refusal)]
    update: dict[str, object] = {}
    if named and _UNKNOWN_FIELD.search(refusal):
        update["omit"] = [*settings.omit, *named]
    elif _TOO_LONG.search(refusal) and settings.context > LEAST_CONTEXT:
        update["context"] = max(LEAST_CONTEXT, settings.context // 2)
    elif _REPLY_CAP.search(refusal) and settings.reply_tokens > _LEAST_REPLY:
        numbers = (int(n.replace(",", "")) for n in re.findall(r"\d+(?:,\d{3})*", refusal))
        stated = [n for n in numbers if _LEAST_REPLY <= n < settings.reply_tokens and n % 8 == 0]
        update["max_reply"] = max(stated, default=settings.reply_tokens // 2)
    elif _NO_TOOLS.search(refusal) and settings.calls == "tools":
        update["calls"] = "json"
    return settings.model_copy(update=update) if update else None
