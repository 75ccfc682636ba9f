title: The server's request to itself goes through a proxy
family: access
affected: any
signatures:
  - 'AssertionError: (?:res=)?<Response \[(?:50[234]|403|407)\]>'
cause: SGLang warms up by calling its own address over HTTP, and http_proxy sends that call to a proxy,
  which answers with an error.
fixes:
  - summary: Exempt local addresses in no_proxy, or unset http_proxy and https_proxy.
    kind: env
    safety: manual
    command: export no_proxy=localhost,127.0.0.1,0.0.0.0
  - summary: Or bind with --host 127.0.0.1, or pass --skip-server-warmup.
    kind: args
    safety: tradeoff
    args: {--skip-server-warmup: true}
sources:
  - https://github.com/sgl-project/sglang/pull/7341
  - https://github.com/sgl-project/sglang/issues/9814
example: |
  AssertionError: res=<Response [502]>, res.text=''
