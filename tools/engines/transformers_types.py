"""The model types of the Transformers beside an engine, read from its source."""

import re

from load_doctor.tools.host.environment import Environment


def model_types(environment: Environment) -> dict[str, str]:
    """Each `model_type` with the class of its causal model, or "" if it has none."""
    folder = environment.source("transformers/models/auto")
    names = ("auto_mappings.py", "configuration_auto.py", "modeling_auto.py")
    paths = [folder / name for name in names if folder and (folder / name).is_file()]
    text = "\n".join(path.read_text(errors="replace") for path in paths)
    types = re.findall(r'"([\w.-]+)"[,:]\s+"\w+Config"', text)
    causal = re.search(r"(?ms)^MODEL_FOR_CAUSAL_LM_MAPPING_NAMES = .*?^\)", text)
    classes = dict(re.findall(r'"([\w.-]+)",\s+"(\w+)"', causal[0] if causal else ""))
    return {name: classes.get(name, "") for name in types}
