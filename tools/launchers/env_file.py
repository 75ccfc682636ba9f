"""Files of `NAME=value` lines, as systemd, Docker and Compose read them."""

import re

from load_doctor.tools.launchers.launch import Variable
from load_doctor.tools.launchers.syntax.text import Text
from load_doctor.tools.launchers.syntax.words import Span, Syntax, Word, shell_quote

_LINE = re.compile(
    r"""^[ \t]*(?:export )?(\w+)[ \t]*=[ \t]*("[^"]*"|'[^']*'|.*?)[ \t]*(?:[ \t]#.*)?$""", re.M
)


def read_env_file(text: Text) -> dict[str, Variable]:
    variables = {}
    for found in _LINE.finditer(text.value):
        quoted = len(found[2]) > 1 and found[2][0] == found[2][-1] and found[2][0] in "\"'"
        span = Span(text, *found.span(2), Syntax(shell_quote))
        line = Span(text, *found.span(), Syntax(shell_quote))
        variables[found[1]] = Variable(
            Word(found[2][1:-1] if quoted else found[2], span), line.removal
        )
    return variables
