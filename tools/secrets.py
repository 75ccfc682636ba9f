"""Masks secrets and removes terminal escapes. All output passes through here."""

import re

MASK = "***"

# Only a name's last word counts, so `HF_TOKEN` is a secret and `max_num_batched_tokens` is not.
_SECRET_WORD = (
    r"(?:token|api[-_]?keys?|secret|passw(?:or)?d|passphrase|(?-i:(?<=[A-Z\d]_)(?:KEY|PAT|PASS|PWD))"
    r"|(?:access|secret|private|account|storage|subscription|master|license|auth)[-_]?key)"
)
_ASSIGNED = re.compile(
    rf"(?P<name>{_SECRET_WORD})"
    r"(?P<link>(?:\\?[\"'])?(?:,? {0,4}(?:=>|[=:]) {0,4}|, ?(?=\\?[\"'])|[ \t]{1,8}"
    r"(?:\\\n[ \t]*)?))"
    r"(?P<value>\[(?:\\?[\"'][^\]\n]{1,2000})\]|\\\"[^\"\\\n]{1,4000}\\\"|\"[^\"\n]{1,4000}\""
    r"|'[^'\n]{1,4000}'|[\"']?[^\s\"'`,;&)\]}\\]{1,64})",
    re.IGNORECASE,
)
# _ASSIGNED reads only 64 characters of an unquoted value, to avoid quadratic time.
_VALUE_REST = re.compile(r"(?<![\"'\]])[^\s\"'`,;&)\]}\\]*")
_NAME_START = re.compile(r"[\w.-]*$")
_VOCABULARY = re.compile(
    r"(?:^|[-_.])(?:[be]os|eo[tmg]|pad|unk|sep|cls|mask|stop|start|end|special|image|img|video"
    r"|audio"
    r"|vision|per|next|first|last|new|lf|think|added|max|num|prefix|suffix|middle|pre|suf|mid|rep"
    r"|draft|bonus|inter|to|boi|eoi|placeholder|split|blank|patch|context|call|nl)[-_]?$",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(
    r"(?:none|null|true|false|\*+|\$\{?\w+|<[^>]*>?|--?[a-z][\w-]*|\[.{0,2})$", re.IGNORECASE
)
_TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?:(hf_|api_org_|gh[pousr]_|gsk_|npm_)[A-Za-z0-9]{16,}[\w-]*"
    r"|(sk-|github_pat_|glpat-|nvapi-|xox[abprs]-|pypi-Ag|AIza)[\w-]{16,}"
    r"|(AKIA|ASIA)[A-Z0-9]{16}\b"
    r"|(?<![_-])(eyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    re.ASCII,
)
_AUTHORIZATION = re.compile(
    r"(bearer +(?=[\w.~+/=-]*[\d_-]|[\w.~+/=]{16})"
    r"|authorization[\"']?[:=] ?[\"']?(?:bearer|basic|token) +)[\w.~+/=-]{4,}",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"(://[^\s/:@]{0,200}:)[^\s/]+(?=@[\w\[])")
_URL_TOKEN = re.compile(r"(https?://)[\w.~%+=-]{8,4000}(?=(?::(?:x-oauth-basic)?)?@[\w\[])")
_URL_SIGNATURE = re.compile(
    r"([?&](?:x-amz-|x-goog-)?(?:signature|credential|sig)=)[^\s&\"']+", re.I
)
_PRIVATE_KEY = re.compile(r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:\s+[A-Za-z0-9+/=]{16,})+")

_ESCAPE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"
    r"|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90\x98\x9c-\x9f\n]*(?:\x07|\x1b\\|\x9c)"
    r"|\x1b[ -/]*[0-~]"
)
# Bidirectional overrides reorder displayed text, and a lone surrogate cannot be encoded.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def mask(text: str) -> str:
    """Mask tokens, keys and passwords. Idempotent."""
    text = _TOKEN.sub(lambda found: f"{found[found.lastindex or 0]}{MASK}", text)
    for pattern in (_AUTHORIZATION, _URL_TOKEN, _URL_PASSWORD, _URL_SIGNATURE, _PRIVATE_KEY):
        text = pattern.sub(rf"\1{MASK}", text)
    return _mask_assignments(text)


def has_secret(text: str) -> bool:
    return mask(text) != text


def secrets_in(text: str) -> list[str]:
    """The parts of the text that `mask` replaces."""
    if (masked := mask(text)) == text:
        return []
    first, *between, last = masked.split(MASK)
    rest, found = text[len(first) : len(text) - len(last)], []
    for kept in between:
        secret, _, rest = rest.partition(kept) if kept else ("", "", rest)
        found.append(secret)
    return [secret for secret in (*found, rest) if secret.strip("*")]


def without_escapes(text: str) -> str:
    return _CONTROL.sub("", _ESCAPE.sub("", text))


def printable(text: str) -> str:
    """The text with secrets masked and terminal control characters removed."""
    # Remove escapes first: one in the middle of a token would hide it from `mask`.
    return mask(without_escapes(text))


def _mask_assignments(text: str) -> str:
    parts, done, at = [], 0, 0
    while found := _ASSIGNED.search(text, at):
        before = _NAME_START.search(text[max(0, found.start() - 48) : found.start()])
        if _is_secret(before[0] if before else "", found["name"], found["link"], found["value"]):
            parts += [text[done : found.start("value")], _masked_value(found["value"])]
            done = at = (_VALUE_REST.match(text, found.end()) or found).end()
        else:
            at = found.end("name")
    return "".join([*parts, text[done:]])


def _is_secret(stem: str, word: str, link: str, value: str) -> bool:
    bare = value.strip("\\\"'[]")
    if not bare or _NO_VALUE.match(bare) or bare.endswith(MASK):
        return False
    if word.lower() == "token" and _VOCABULARY.search(stem):
        return False
    if word in ("KEY", "PAT", "PASS", "PWD") and (len(bare) < 8 or bare[0] in "/.~"):
        # These words also end the names of switches and of paths, as in ENABLE_FUSION_PASS=1.
        return False
    if stem.startswith("-"):
        return True
    if not {"=", ":"} & set(link):
        return False
    if not stem and word.lower() == "token":
        # A bare "token" usually means a vocabulary token or an index, not a credential.
        return len(bare) >= 12 and any(map(str.isdigit, bare)) and any(map(str.isalpha, bare))
    # Skip prose such as "check your HF_TOKEN: the model is gated".
    return not (link == ": " and value.isalpha() and len(value) < 8)


def _masked_value(value: str) -> str:
    if value.startswith("["):
        return re.sub(r"[^\[\]\\\"', ]+", MASK, value)
    inner = value.strip("\\\"'")
    return value.replace(inner, MASK, 1)
