"""What a verdict rests on, and what it leaves open."""

from pydantic import BaseModel


class Coverage(BaseModel, frozen=True):
    aspect: str
    """Such as `flags`, `architecture`, `tensors`, `memory`, `chat` or `adapter NAME`."""
    checked: bool
    why: str = ""
    """Why it was not checked, or what the check showed."""
