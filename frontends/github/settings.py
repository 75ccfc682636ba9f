"""A repository's `.github/doctor.yml`."""

from typing import Literal

import yaml
from pydantic import BaseModel, Field, ValidationError

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Confidence

PATH = ".github/doctor.yml"
MAX_BYTES = 2**16


class Labels(BaseModel, frozen=True, extra="forbid"):
    explained: str | None = None
    needs_log: str | None = None


class Settings(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1] = 1
    enabled: bool = True
    confidence: Confidence = "likely"
    ask_for_log: bool = True
    check_hub: bool = True
    comments_per_hour: int = Field(default=20, ge=0)
    ignore_labels: list[str] = ["no-doctor", "enhancement", "feature", "feature request"]
    labels: Labels = Labels()


def parse_settings(content: bytes, name: str = PATH) -> Settings:
    if len(content) > MAX_BYTES:
        raise DoctorError(f"{name} is larger than {MAX_BYTES // 1024} kB")
    try:
        return Settings.model_validate(yaml.safe_load(content) or {})
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        raise DoctorError(f"{name}: {where}: {first['msg']}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise DoctorError(f"{name} is not valid YAML: {error}") from error
