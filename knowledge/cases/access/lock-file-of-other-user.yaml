title: A download lock belongs to another user
family: access
affected: any
signatures:
  - 'Permission denied\W{1,4}(?P<path>[^\s''"]{1,300}\.lock)\b'
cause: Another user loaded the same model and left {{ path }}, which this one cannot open.
fixes:
  - summary: Use a folder of your own for locks and downloads (TMPDIR, --download-dir, HF_HOME), or have
      the owner remove the lock file or chmod it.
    kind: env
    safety: manual
  - summary: Upgrade {{ engine_name }}, whose newer locks are open to all users.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/2179
example: |
  PermissionError: [Errno 13] Permission denied: '/tmp/example-chat-7b.lock'
