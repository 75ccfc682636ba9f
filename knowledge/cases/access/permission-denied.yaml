title: A file or folder may not be used
family: access
affected: any
signatures:
  - 'PermissionError|Permission denied|Access is denied'
  - 'Read-only file system'
captures:
  - '(?:denied|file system)\W{1,4}(?P<path>/[^\s''"]{1,250})'
generic: true
cause: The engine's user lacks the right to {% if path %}{{ path }}{% else %}a file or folder that it
  needs{% endif %}.
fixes:
  - summary: Give that user access with chown or chmod, or run as the owner. For a container, mount the
      volume read-write, with :z under SELinux.
    kind: other
    safety: manual
  - summary: If it is a cache, point HOME or HF_HOME at a writable folder.
    kind: env
    safety: manual
sources:
  - https://github.com/tenstorrent/tt-inference-server/issues/37
example: |
  PermissionError: [Errno 13] Permission denied: '/models/chat-7b/config.json'
