title: The container's user has no name
family: access
affected: any
signatures:
  - 'getpwuid\(\): uid not found: (?P<uid>\d+)'
  - 'No username set in the environment'
cause: torch looks up the user's name for its cache folder, and {% if uid %}UID {{ uid }}{% else %}this
  UID{% endif %} has no entry in /etc/passwd.
fixes:
  - summary: Set USER, which is read first (TORCHINDUCTOR_CACHE_DIR also avoids the look-up).
    kind: env
    safety: safe
    command: export USER=engine
    env:
      USER: 'engine'
  - summary: Or add the UID to /etc/passwd in the image.
    kind: other
    safety: manual
sources:
  - https://github.com/llm-d/llm-d-benchmark/pull/1573
example: |
  KeyError: 'getpwuid(): uid not found: 1000650000'
