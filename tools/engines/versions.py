"""Comparing an engine's version with its releases."""

from packaging.version import InvalidVersion, Version


def release(version: str | None) -> Version | None:
    """None also for a build from a checkout without tags, which calls itself 0.1.devN."""
    try:
        parsed = Version(version or "")
    except InvalidVersion:
        return None
    return None if parsed.is_devrelease and parsed.release in {(0, 1), (0, 0, 0)} else parsed


def since(version: str | None, first: str) -> bool:
    """An unknown version is treated as the newest."""
    found = release(version)
    return found is None or Version(found.base_version) >= Version(first)


def between(version: str | None, earliest: str, latest: str) -> bool | None:
    """Whether it has a change made at an unknown point between two releases; None in between."""
    if since(version, latest):
        return True
    return None if since(version, earliest) else False
