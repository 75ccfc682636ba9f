"""Ways of saving a script that editors on Windows use, and that a shell cannot read."""

import re
from collections.abc import Iterator

from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.launch import Flaw
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text


def flaws_of(text: Text, files: LaunchFiles) -> Iterator[Flaw]:
    """For a script, and for each file that it sources."""
    if not text.is_whole_file or text.path not in files.read or text.path is None:
        return
    saved, encoding = files.decoded(text.path)
    where, marked = Location(path=str(text.path)), saved.startswith("\ufeff")
    if marked or encoding.startswith(("utf_16", "utf_32")):
        name = "UTF-8 with a byte-order mark" if encoding == "utf_8" else f"UTF-{encoding[4:6]}"
        mend = Edit(text.path, 0, int(marked), "", encoding="utf_8")
        yield Flaw("script-encoding", where, f"saved as {name}", fatal=False, mend=(mend,))
    if ends := tuple(Edit(text.path, *end.span(), "") for end in re.finditer("\r(?=\n)", saved)):
        yield Flaw("script-line-ends", where, "lines end in CRLF", fatal=False, mend=ends)
