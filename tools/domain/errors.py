"""The one exception that reaches a user."""


class DoctorError(Exception):
    """Bad usage or unreadable input. The message is one line that names the cause."""
