"""The edits that give a launch other flags, in the layout that it is written in."""

from collections.abc import Iterator, Sequence

from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.arguments import Argument
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.launchers.form import Form
from load_doctor.tools.launchers.syntax.text import Edit
from load_doctor.tools.launchers.syntax.words import Span, Word

_MODEL = "the model"
Arguments = dict[str, list[str] | None]
"""The words of each argument that changes. None removes it."""


def by_flag(call: Invocation) -> dict[str, list[Argument]]:
    table: dict[str, list[Argument]] = {}
    for argument in call.arguments:
        key = _MODEL if argument is call.argument("model") else argument.name or argument.values[0]
        table.setdefault(key, []).append(argument)
    return table


def flag_edits(form: Form, abilities: Abilities, wanted: Arguments) -> Iterator[Edit]:
    call, words = form.written(abilities), form.launch.words
    table = by_flag(call)
    added = [new for key, new in wanted.items() if new and key not in table]
    for disabled in form.launch.disabled:
        same = [new for new in added if call.resolve(new[0])[0] == call.resolve(disabled.value)[0]]
        if same and disabled.span:
            added.remove(same[0])
            yield disabled.span.put(same[0])
    if append := form.launch.append:
        yield from map(append, added)
        added = []
    gone: list[Span] = []
    anchors: list[Span] = []
    for key, arguments in sorted(table.items(), key=lambda item: item[1][-1].start):
        for argument in arguments:
            own, new = words[argument.start : argument.end], wanted.get(key)
            span = _span(own)
            if key in wanted and new is None and span:
                if not added:
                    gone.append(span)
                    continue
                yield from _renamed(own, span, added.pop(0))
            elif new and argument is arguments[-1]:
                yield from _replacement(own, new)
            anchors += [span] if span else []
    yield from (span.removal() for span in _runs(gone))
    anchors = anchors or [word.span for word in words[: call.start] if word.span]
    # New flags join the existing ones, preferably in a config file.
    if added and anchors:
        yield from max(reversed(anchors), key=_as_anchor).followed_by(added)


def _as_anchor(span: Span) -> tuple[bool, bool]:
    return span.syntax.pair is not None, bool(span.syntax.line_end) or span.syntax.separator is None


def _span(words: Sequence[Word]) -> Span | None:
    first, last = words[0].span, words[-1].span
    if first is None or first.syntax.pair:
        return first
    return (
        first.through(last) if last and last.text is first.text and last.end >= first.end else None
    )


def _replacement(old: Sequence[Word], new: list[str]) -> Iterator[Edit]:
    span = _span(old)
    is_pair = span is not None and span.syntax.pair is not None
    if len(old) == len(new) <= 2 and (
        (len(old) == 2 and (old[0].value == new[0] or is_pair)) or not new[0].startswith("-")
    ):
        yield from old[-1].set(new[-1])
    elif span and is_pair:
        yield span.put(new)
    elif len(old) == 1 and len(new) == 2 and old[0].value.startswith(f"{new[0]}="):
        yield from old[0].set("=".join(new))
    elif span:
        yield span.put(new)


def _renamed(old: Sequence[Word], span: Span, new: list[str]) -> list[Edit]:
    """A value that stays the same keeps its spelling, which may be a variable."""
    flag, same = old[0].span, [word.value for word in old[1:]] == new[1:]
    if flag and same and not flag.syntax.pair and flag.written == old[0].value:
        return [flag.set(new[0])]
    return [span.put(new)]


def _runs(spans: list[Span]) -> list[Span]:
    """Merges adjacent spans, so that removing them leaves no stray separator."""
    runs: list[Span] = []
    for span in spans:
        previous = runs[-1] if runs and runs[-1].text is span.text else None
        if (
            previous
            and previous.end <= span.start
            and not span.text.value[previous.end : span.start].strip(" \t\n\\,-")
        ):
            runs[-1] = previous.through(span)
        else:
            runs.append(span)
    return runs
