title: A path that the engine was given does not exist
family: access
affected: any
signatures:
  - 'FileNotFoundError: \[(?:Errno 2|WinError [23])\] [\w ]{10,60}: \W?(?P<path>[^''"]{1,250})'
  - '(?:NotADirectory|IsADirectory)Error: \[Errno 2[01]\] [\w ]{10,20}: \W?(?P<path>[^''"]{1,250})'
confidence: possible
generic: true
cause: '{{ path }} is not there, or is not the kind of thing expected, where the engine runs.'
fixes:
  - summary: Correct the path, and make it absolute. In a container, mount it, with the targets of its
      symlinks; on several nodes, it must exist on each.
    kind: args
    safety: manual
sources:
  - https://github.com/huggingface/huggingface_hub/issues/1719
example: |
  FileNotFoundError: [Errno 2] No such file or directory: '/srv/serving/settings'
