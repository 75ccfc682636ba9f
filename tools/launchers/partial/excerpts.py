"""Engine commands in any text: a template, a here-document, or another program's settings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from load_doctor.tools.domain.findings import Location
from load_doctor.tools.engines.arguments import is_flag
from load_doctor.tools.launchers.containers.images import in_image, program_in
from load_doctor.tools.launchers.launch import Launch, Mount, Site
from load_doctor.tools.launchers.syntax.text import Text
from load_doctor.tools.launchers.syntax.words import Word, implied

ONLY_MENTIONS = re.compile(
    r"echo|printf|cat|sed|awk|[a-z]?grep|rg|p?kill(all)?|pidof|which|type|hash|test|:|cp|mv|ln|rm"
    r"|git|pip3?|c?make|(system|journal)ctl|docker|podman|curl|read"
    r"|(.*[_.-])?(log|info|warn(ing)?|err(or)?|die|fail|ok|print|say|msg|note|step|assert|check"
    r"|kill|stop|success|help|usage|description)([_.-].*)?",
    re.I,
)
"""Programs, functions and keys that may quote a command, and do not run it."""
MAX_LENGTH, MAX_LAUNCHES = 20_000, 200
_COMMAND = re.compile(
    r"""(?P<python>-m[ \t]+(?:vllm\.entrypoints\.|sglang\.launch_server|dynamo\.(?:vllm|sglang)))
    |\b(?:vllm|sglang)["']?[ \t]+serve(?=[ \t]+\S|\s*\n\s*[-$\{])
    |\bollama["']?[ \t]+serve\b
    |\bllama-server["']?(?=[\s\\]+(?:-(?!-?(?:h|help|version)\b)-?[a-z]|\$))
    |\b(?:docker|podman)[ ]run\b""",
    re.X,
)
# What may stand between the start of a line, a key or a shell operator, and a program.
_LEAD = re.compile(
    r"""(?:^\s*(?:-\s+)?(?:["']?(?P<key>[\w.-]+)["']?(?::\s|\s?\+?=)\s*)?|&&|;|\s-l?c\s)[\s"'(@]*
    (?>(?:exec|nohup|sudo|env|local|then|do|srun|uv[ ]run|\w+=(?:\$\([^)]*\))?\S*|-\S+)\s+)*
    (?P<program>(?>\{\{.*?\}\}|\S)*?)(?P<gap>\s+(?:-u\s+)?)?$""",
    re.X,
)
_CONTINUED = re.compile(r"(?:.*(?:\\[ \t]*\n|\n(?=\s*(?:--?[a-zA-Z]|\{\{|\$\{))))*.*")
_TOKEN = re.compile(r"""(?:\{\{.*?\}\}|\$\([^)\n]*\)|"[^"\n]*"|'[^'\n]*'|[^\s;\\]|\\(?=\S))+|;""")
_END = re.compile(r"[;&|#`)]|\d?>|<(?!\w)")
_PLACEHOLDER = re.compile(r"""[$%<]|\{(?!\s*\\?["'])|@\w+@|__\w+__|\.\.\.""")
_IMAGE = re.compile(r"""^[ \t-]*image[:=][ \t]*["']?(.+?)["']?[ \t]*$""", re.I | re.M)


def launches(text: Text, outside: Launch) -> Iterator[Launch]:
    """Each command by itself. Without any, each container that the text describes."""

    def at(offset: int) -> Launch:
        line = text.line(offset)
        launch = outside.in_part(f"what surrounds the launch on line {line}")
        return replace(launch, location=Location(path=str(text.path), line=line), starter=None)

    commands = list(islice(commands_in(text.value), MAX_LAUNCHES))
    yield from (at(offset).running(words) for offset, words in commands)
    images = list(islice(_IMAGE.finditer(text.value), MAX_LAUNCHES))
    for found, following in zip(images, [*images[1:], None], strict=False):
        below = text.value[found.end() : following.start() if following else None]
        command, arguments = _listed("command", below), _listed("args", below)
        if not commands and (command or arguments or program_in(found[1])):
            yield in_container(at(found.start()), found[1], command, arguments)


def in_container(launch: Launch, image: str, command: list[Word], arguments: list[Word]) -> Launch:
    """`command` replaces the entry point in Kubernetes, and holds its flags in Compose."""
    if command and is_flag(command[0].value):
        command, arguments = [], [*command, *arguments]
    site = Site("image", image, mounts=(Mount(None, "/"),))
    return in_image(launch, site, command or None, arguments)


def _listed(key: str, text: str) -> list[Word]:
    """The items of a YAML list, also among the lines of a template."""
    found = re.search(rf"^( *){key}: *(?:\[(.*)\]|((?:\n(?:\1 *- | *\{{\{{| *#).*)+))", text, re.M)
    if found is None:
        return []
    items = (found[2] or "").split(",") + re.findall(r"^ *- +(.+?)(?: #.*)?$", found[3] or "", re.M)
    return [_word(item.strip()) for item in items if item.strip()]


def commands_in(text: str) -> Iterator[tuple[int, list[Word]]]:
    """Each command that stands where a command could, with its offset."""
    done = 0
    for found in _COMMAND.finditer(text):
        before = text[max(0, found.start() - 300) : found.start()].rpartition("\n")[2]
        lead = _LEAD.search(before)
        speaker = re.match(r"[\s\"'-]*([\w.-]*)", before)
        if found.start() < done or not lead or not speaker or re.search(r"(^|\s)#|`", before):
            continue
        # Only Python's `-m` follows a program. Any other word before a match makes it prose.
        is_prose = lead["gap"] and lead["program"] and not found["python"]
        if is_prose or ONLY_MENTIONS.fullmatch(speaker[1]):
            continue
        if whole := _CONTINUED.match(text, found.start(), found.start() + MAX_LENGTH):
            done = whole.end()
            yield found.start(), [*implied("python3") * bool(found["python"]), *_words(whole[0])]


def _words(command: str) -> Iterator[Word]:
    for token in _TOKEN.findall(re.sub(r"""^(\S+?)["'](?=\s)""", r"\1", command)):
        if _END.match(token):
            return
        yield _word(token)


def _word(token: str) -> Word:
    value = token.replace('\\"', '"')
    value = value[1:-1] if re.fullmatch(r"'.*'", value) else re.sub("[\"']", "", value)
    return Word(value, unknown=value if _PLACEHOLDER.search(value) else None)
