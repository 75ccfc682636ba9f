"""After nonsense: config values that no shape can check, against the published ones."""

from collections.abc import Iterator

from load_doctor.knowledge.remedies import edit_config, in_config, stated
from load_doctor.knowledge.rules import Stage
from load_doctor.tools.facts import Facts
from load_doctor.tools.findings import Finding
from load_doctor.tools.launch.symptoms import DEGENERATE

STAGE = Stage.SILENT
CODES = {
    "config-not-as-published": "The output is nonsense, and the config is not the weights' own."
}
_COMPUTED_WITH = (
    *("num_attention_heads", "num_key_value_heads", "head_dim", "n_head", "num_experts_per_tok"),
    *("hidden_act", "activation_function", "rms_norm_eps", "rope_theta", "rope_scaling"),
)


def check(facts: Facts) -> Iterator[Finding]:
    if not (facts.report and facts.report.error and facts.report.error.type == DEGENERATE):
        return
    published = facts.checkpoint.published_config
    keys = [
        key for key in _COMPUTED_WITH if published and facts.config.get(key) != published.get(key)
    ]
    if keys and "rope_parameters" not in facts.config:
        values = {key: published[key] for key in keys if key in published}
        yield Finding(
            code="config-not-as-published",
            family="model-config",
            confidence="proven",
            cause=f"These weights were published with another {', '.join(keys)}",
            evidence=[stated(facts, *keys), f"published: {values}"],
            fixes=[
                edit_config(facts, "Restore the published values", values, set(keys) - set(values))
            ],
            location=in_config(facts, keys[0]),
        )
