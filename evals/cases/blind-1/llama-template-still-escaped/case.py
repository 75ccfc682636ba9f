"""A template file was cut out of JSON with its escapes left in."""

import json
from pathlib import Path

TEMPLATE = """{%- if messages[0]["role"] != "system" %}
{{- "<|im_start|>system\\nYou are a park ranger. Answer briefly.<|im_end|>\\n" }}
{%- endif %}
{%- for turn in messages %}
{{- "<|im_start|>" + turn["role"] + "\\n" + turn["content"] + "<|im_end|>\\n" }}
{%- endfor %}
{%- if add_generation_prompt %}
{{- "<|im_start|>assistant\\n" }}
{%- endif %}"""


def build():
    Path("ranger.jinja").write_text(TEMPLATE)


def damage():
    Path("ranger.jinja").write_text(json.dumps(TEMPLATE)[1:-1])
