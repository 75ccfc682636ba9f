"""What llama.cpp demands of adapters, draft models and templates."""

from collections.abc import Iterator

from load_doctor.tools.engines.extras import Drafting, Edit, Extras
from load_doctor.tools.engines.parsed import ParsedCommand
from load_doctor.tools.host.environment import Environment


class LlamaCppExtras(Extras):
    adapter_flags = ("--lora", "--lora-scaled")
    template_flag = "--chat-template-file"
    stop_texts = (
        *("<|eot_id|>", "<|eom_id|>", "<|im_end|>", "<|end|>", "<|endoftext|>", "<|end_of_text|>"),
        *("<|return|>", "<|call|>", "<end_of_turn>", "<turn|>", "<EOT>", "<eos>"),
        *("<|calls|>", "<|flush|>", "<end_of_utterance>"),
    )

    def text_only(self, call: ParsedCommand) -> Edit | None:
        return Edit("Serve text only", remove=("--mmproj",))

    def drafting(self, call: ParsedCommand) -> Drafting:
        methods = (call.value("--spec-type") or "draft-simple").split(",")
        if not call.value("--model-draft"):
            return Drafting()
        is_head = {"draft-eagle3", "draft-mtp"} & set(methods)
        return Drafting(None if is_head else "model", same_tokens=True)

    def draft_edits(
        self, call: ParsedCommand, environment: Environment, other_vocabulary: bool
    ) -> Iterator[Edit]:
        used = tuple(
            a.typed for a in call.arguments if "draft" in a.name or a.name == "--spec-type"
        )
        if "--spec-ngram-simple-size-n" in call.abilities.spellings:
            summary = "Draft by n-gram lookup instead, which only speeds up text that repeats"
            yield Edit(summary, used, ("--spec-type", "ngram-simple"))
        yield Edit("Serve without speculative decoding", used)
