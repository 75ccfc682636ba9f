title: pydantic, FastAPI or the OpenAI client is of the wrong version
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}(?P<package>pydantic|fastapi|starlette|openai|typing_extensions|anyio)(?:\b|_core)'
  - 'No module named \W{0,2}(?P<package>openai|pydantic)\.[\w.]+'
  - 'module \W?(?P<package>pydantic|openai|typing_extensions|aiohttp)[\w.]*\W{0,2} (?:object )?has no attribute
    \W{0,2}'
  - 'Unable to generate (?P<package>pydantic)-core schema'
cause: The API server needs another version of {{ package }} than the installed one.
fixes:
  - summary: Upgrade {{ package }} and {{ engine_name }} together (restart a notebook afterwards).
    kind: package
    safety: risky
    command: pip install -U {{ package }} {{ engine_package }}
  - summary: To keep this engine release, downgrade (pin) {{ package }} to the version current at its release
      date.
    kind: package
    safety: risky
example: |
  ImportError: cannot import name 'ResponsePrompt' from 'openai.types.responses'
