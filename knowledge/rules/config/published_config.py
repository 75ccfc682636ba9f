"""After a failed launch, compares the config with the one published with these weights."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.config import restore_config
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import about_config
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import DEGENERATE

STAGE = Stage.SILENT
CODES = {"config-not-as-published": "The launch failed, and the config is not the weights' own."}
_BOOKKEEPING = ("_name_or_path", "transformers_version", "use_cache", "torch_dtype", "dtype")
_CONFIG_ERRORS = ("KeyError", "TypeError", "AssertionError", "ZeroDivision", "Validation")


def check(facts: Facts) -> Iterator[Finding]:
    error = facts.report and facts.report.error
    if not error or not facts.config or not (published := facts.checkpoint.published_config):
        return
    # A newer Transformers saves more keys, so one that was never published is not a difference.
    own = facts.checkpoint.config
    keys = [k for k in published if own.get(k) != published[k] and k not in _BOOKKEEPING]
    keys = [key for key in keys if not (key.startswith("rope_") and "rope_parameters" in own)]
    nonsense = error.type == DEGENERATE
    named = any(key in error.message or repr(own.get(key)) in error.message for key in keys)
    if keys and (nonsense or named or any(kind in str(error.type) for kind in _CONFIG_ERRORS)):
        values = {key: published[key] for key in keys}
        yield about_config(
            facts,
            "config-not-as-published",
            "model-config",
            f"These weights were published with another {', '.join(keys)}",
            keys,
            restore_config(facts, keys),
            [f"published: {values}"],
            confidence="likely" if nonsense or named else "possible",
        )
