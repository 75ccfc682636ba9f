"""How a chat template ends a turn, and which tokens stop generation."""

import re
from typing import NamedTuple

from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.rendering import ANSWER, FOLLOW_UP, Rendering
from load_doctor.tools.tokenizer.stored import Tokenizer

GENERATION = "generation_config.json"
_TUNED = r"(?i)(?<![a-z])(instruct|chat|it|sft|dpo)(?![a-z])"
_TAG = re.compile(r"<[^<>\s]{2,40}>")


class TurnFormat(NamedTuple):
    name: str
    """As llama.cpp names it."""
    opening: str
    """ROLE stands for the speaker."""
    closing: str
    assistant: str = "assistant"
    bos: bool = False

    @property
    def tokens(self) -> list[str]:
        return _TAG.findall(self.opening.replace("ROLE", self.assistant) + self.closing)

    @property
    def marks(self) -> list[str]:
        """The tokens that tell it from the others. A closing tag adds nothing to its opening."""
        return [t for t in self.tokens if t.replace("|end_", "|start_") not in {*self.tokens} - {t}]

    @property
    def template(self) -> str:
        before, after = self.opening.split("ROLE")
        role = f"{{{{ '{self.assistant}' if m.role == 'assistant' else m.role }}}}"
        turn = f"{before}{role}{after}{{{{ m.content }}}}{self.closing}"
        prompt = f"{{% if add_generation_prompt %}}{before}{self.assistant}{after}{{% endif %}}"
        return (
            f"{'{{ bos_token }}' * self.bos}{{% for m in messages %}}{turn}{{% endfor %}}{prompt}"
        )


# The more specific formats come first.
FORMATS = (
    TurnFormat("phi4", "<|im_start|>ROLE<|im_sep|>", "<|im_end|>"),
    TurnFormat("chatml", "<|im_start|>ROLE\n", "<|im_end|>\n"),
    TurnFormat("llama3", "<|start_header_id|>ROLE<|end_header_id|>\n\n", "<|eot_id|>", bos=True),
    TurnFormat("gemma", "<start_of_turn>ROLE\n", "<end_of_turn>\n", "model", bos=True),
    TurnFormat("phi3", "<|ROLE|>\n", "<|end|>\n"),
)


def chats(facts: Facts) -> bool:
    """Whether the launch generates text with a tokenizer, so that a template can matter."""
    renders = facts.engine.extras.runs_jinja and not facts.call.is_on("skip_tokenizer")
    return facts.service.task == "generate" and renders


def rendering_of(facts: Facts) -> Rendering | None:
    template = facts.companions.template if chats(facts) else None
    return facts.companions.tokenizer.render(template.text) if template else None


def is_malformed(facts: Facts) -> bool:
    """Whether the template in effect is meant as Jinja, and has a syntax error."""
    template, rendering = facts.companions.template, rendering_of(facts)
    return bool(template and rendering and rendering.malformed and "{%" in template.text)


def plain_format(facts: Facts) -> TurnFormat | None:
    """The format that ends a turn as this model does, and whose other tokens it also has."""
    tokenizer = facts.companions.tokenizer
    end = facts.service.end_of_turn or tokenizer.special_tokens.get("eos_token")
    ending = (turns for turns in FORMATS if end in turns.tokens)
    return next((t for t in ending if None not in map(tokenizer.id_of, t.tokens)), None)


def named_as_tuned(facts: Facts) -> bool:
    checkpoint = facts.checkpoint
    name = checkpoint.provenance.repo or checkpoint.source.reference.rstrip("/").rpartition("/")[2]
    title = re.search(rb"(?m)^# .*", checkpoint.read("README.md"))
    return bool(re.search(_TUNED, f"{name} {title[0].decode(errors='replace') if title else ''}"))


def after_answer(rendering: Rendering, tokenizer: Tokenizer) -> list[list[str]]:
    """The tokens that directly follow an answer: at the end of a chat, and before the next turn."""
    special = [*tokenizer.special_tokens.values(), *tokenizer.added]
    endings = []
    for chat in ("reply", "history"):
        rest = rendering.text(chat, holding=ANSWER).partition(ANSWER)[2].partition(FOLLOW_UP)[0]
        known = sorted((t for t in special if t.strip() and t in rest), key=len, reverse=True)
        token = "|".join([*map(re.escape, known), _TAG.pattern])
        run = re.match(rf"(?:\s*(?:{token}))*", rest)
        endings.append(re.findall(token, run[0] if run else ""))
    return endings


def stop_ids(facts: Facts) -> dict[str, list[int]]:
    """The token ids that end generation, by where they are stated."""
    tokenizer, checkpoint = facts.companions.tokenizer, facts.checkpoint
    stated: dict[str, object] = {}
    if checkpoint.format == "gguf":
        metadata = checkpoint.weights[checkpoint.loaded[0]].metadata
        overrides = ",".join(
            v for a in facts.call.arguments if a.name == "--override-kv" for v in a.values
        )
        for key in (f"tokenizer.ggml.{role}_token_id" for role in ("eos", "eot", "eom")):
            given = re.search(rf"{key}=int:(\d+)", overrides)
            stated[key] = int(given[1]) if given else metadata.get(key)
    else:
        stated["eos_token"] = tokenizer.id_of(tokenizer.special_tokens.get("eos_token", ""))
        generation = checkpoint.document(GENERATION)
        if generation.known and not generation.damage:
            stated[GENERATION] = generation.data.get("eos_token_id")
        if GENERATION not in stated or facts.engine.extras.config_eos_stops:
            stated["config.json"] = configured_eos(facts)
    return {where: as_ids(value) for where, value in stated.items()}


def configured_eos(facts: Facts) -> list[int]:
    return as_ids(facts.config.get("eos_token_id", facts.shape.config.get("eos_token_id")))


def as_ids(value: object) -> list[int]:
    return [n for n in (value if isinstance(value, list) else [value]) if type(n) is int]


def leading_bos(rendering: Rendering, tokenizer: Tokenizer) -> int:
    bos = tokenizer.special_tokens.get("bos_token")
    run = re.match(rf"(?:\s*{re.escape(bos)})*", rendering.text("prompt")) if bos else None
    return run[0].count(bos) if run and bos else 0
