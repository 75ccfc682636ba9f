"""Whether a change may be made, and how safe it is. `judge.py` is the entry point."""

from load_doctor.tools.domain.errors import DoctorError


class Refusal(DoctorError):
    """Says why a change may not be made, whoever would approve it."""
