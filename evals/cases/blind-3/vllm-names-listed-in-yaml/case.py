"""A tiny Mistral and the options file that goes with it."""

from pathlib import Path

import kit

OPTIONS = """\
served-model-name:
  - assistant
  - assistant-latest
enable-prefix-caching: false
max-num-seqs: 4
"""


def build():
    kit.tiny_hf("Mistral", 332)
    Path("serve.yaml").write_text(OPTIONS, encoding="utf-8")
