"""A prompt that would begin with two BOS tokens.

The engines add no BOS to a rendered chat, so a template and a tokenizer that each write one are
no fault. One of them alone must write two.
"""

from collections.abc import Iterator

from load_doctor.knowledge.models import chat
from load_doctor.knowledge.operators.pipeline import add_one_bos
from load_doctor.knowledge.operators.templates import remove_second_bos
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.SILENT
CODES = {"bos-doubled": "The chat template or the tokenizer writes the BOS token twice."}


def check(facts: Facts) -> Iterator[Finding]:
    tokenizer, template = facts.companions.tokenizer, facts.companions.template
    rendering, bos = chat.rendering_of(facts), tokenizer.special_tokens.get("bos_token")
    # Where BOS is also the token that opens each turn, a template may rightly write it twice.
    if (
        template
        and rendering
        and 1 < chat.leading_bos(rendering, tokenizer) == rendering.text("history").count(str(bos))
    ):
        cause = f"The chat template begins every prompt with {bos} twice"
        evidence = [f"{template.where}: renders {rendering.text('prompt')[:60]!r}"]
        fixes = remove_second_bos(facts) or [advice("config", "Take one out of the template")]
        yield finding("bos-doubled", "tokenizer", cause, evidence, fixes)
    if bos and chat.chats(facts) and tokenizer.prefix.count(bos) > 1:
        cause = f"The tokenizer begins every text with {bos} twice"
        evidence = [f"tokenizer.json: its post_processor adds {' '.join(tokenizer.prefix)}"]
        yield finding("bos-doubled", "tokenizer", cause, evidence, add_one_bos(facts))
