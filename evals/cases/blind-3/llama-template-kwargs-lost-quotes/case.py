"""A ChatML template whose prompt depends on one switch."""

from pathlib import Path

TEMPLATE = """\
{%- for message in messages -%}
{{ '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' }}
{%- endfor -%}
{%- if as_story is defined and as_story -%}
{{ '<|im_start|>user\\nTell it as a fairy tale about a dragon.<|im_end|>\\n' }}
{%- endif -%}
{%- if add_generation_prompt -%}
{{ '<|im_start|>assistant\\n' }}
{%- endif -%}
"""


def build():
    Path("chat.jinja").write_text(TEMPLATE, encoding="utf-8")
