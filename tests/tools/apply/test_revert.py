import pytest

from load_doctor.tools.apply.revert import reverted


def lines(text):
    return "".join(f"{line}\n" for line in text).encode()


@pytest.mark.parametrize(
    ("old", "repaired", "now", "expected"),
    [
        ("abc", "aXc", "1aX2c3", "1ab2c3"),
        ("abc", "aXbc", "aXb1", "ab1"),
        ("abc", "ac", "1ac", "1abc"),
        ("abc", "ab", "1ab", "1abc"),
        ("abcde", "aXcYe", "abcYe1", "abcde1"),
        ("abc", "aXc", "a1c", None),
        ("abc", "aXYc", "aX1Yc", None),
        ("abc", "aXbc", "a1bc", None),
        ("abc", "ac", "a1c", None),
    ],
)
def test_the_repair_goes_and_the_users_lines_stay(old, repaired, now, expected):
    result = reverted(lines(old), lines(repaired), lines(now))
    assert result == (expected and lines(expected))
    # An undo that was killed after the write is repeated.
    assert result is None or reverted(lines(old), lines(repaired), result) == result
