"""ChatML in Go's template language."""

import kit

TEMPLATE = """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


def write_template():
    (kit.MODEL / "chat_template").write_text(TEMPLATE, encoding="utf-8")
