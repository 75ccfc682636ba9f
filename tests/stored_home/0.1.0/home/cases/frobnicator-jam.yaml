format: 1
title: The frobnicator jams
family: device
affected: any
signatures:
- the frobnicator jammed during (?P<step>\w+)
cause: The frobnicator jammed during {{ step }}.
fixes:
- summary: Skip graph capture.
  kind: args
  safety: tradeoff
  args:
    --enforce-eager: true
sources:
- https://wiki.example.com/frobnicator
example: 'RuntimeError: the frobnicator jammed during capture'
