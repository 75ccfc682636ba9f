"""Which tokenizer and processor classes the installed Transformers builds, read from its source."""

import re
from collections.abc import Mapping
from fnmatch import fnmatch
from typing import Any

from load_doctor.tools.host.environment import Environment

GENERIC = ("PreTrainedTokenizer", "TokenizersBackend", "PythonBackend", "MistralCommonBackend")
_AUTO = "transformers/models/auto"


def _table(source: str, name: str) -> str:
    """The text of the literal that is assigned to a module's constant."""
    found = re.search(rf"(?ms)^{name}\b[^\n]*=.*?^[\])}}]", source)
    return found[0] if found else ""


def _mapping(source: str, name: str) -> dict[str, str]:
    return dict(re.findall(r'\(\s*"([\w.-]+)",\s*\(?\s*"(\w+)"', _table(source, name)))


def processor_class(environment: Environment, model_type: str) -> str | None:
    sources = (
        environment.text(f"{_AUTO}/{name}.py") for name in ("auto_mappings", "processing_auto")
    )
    found = (_mapping(source, "PROCESSOR_MAPPING_NAMES").get(model_type) for source in sources)
    return next(filter(None, found), None)


def tokenizer_class(
    environment: Environment, named: str | None, config: Mapping[str, Any], reference: str
) -> str | None:
    """The class that AutoTokenizer picks, or None if it loads tokenizer.json as it is.

    `named` is the checkpoint's tokenizer_class. Before Transformers 5 no class rebuilt it.
    """
    if environment.major("transformers") < 5:
        return None
    source, model_type = environment.text(f"{_AUTO}/tokenization_auto.py"), config.get("model_type")
    exempt = re.findall(r'"(.+)"', _table(source, "MODEL_IDS_TO_TOKENIZERS_BACKEND"))
    if any(fnmatch(reference.lower(), pattern) for pattern in exempt):
        return None
    registered = _mapping(source, "TOKENIZER_MAPPING_NAMES").get(str(model_type))
    overruled = f'"{model_type}"' in _table(source, "MODELS_WITH_INCORRECT_HUB_TOKENIZER_CLASS")
    if overruled or not named or (registered or "").removesuffix("Fast") in GENERIC:
        named = registered
    return (
        None if not named or named.removesuffix("Fast") in GENERIC else named.removesuffix("Fast")
    )


def pre_tokenizer_of(environment: Environment, name: str) -> str | None:
    """ByteLevel or Metaspace: how the class that rebuilds a pipeline treats spaces."""
    stem = name.removesuffix("Tokenizer")
    for module in (stem.lower(), re.sub(r"(?<=[a-z])(?=[A-Z])", "_", stem).lower()):
        source = environment.text(f"transformers/models/{module}/tokenization_{module}.py")
        if "pre_tokenizers.ByteLevel(" in source:
            return "ByteLevel"
        if "decoders.Metaspace(" in source or 'decoders.Replace("\u2581"' in source:
            return "Metaspace"
    return None
