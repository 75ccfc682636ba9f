title: Ollama cannot reach its registry
family: access
engines:
  - ollama
affected: any
signatures:
  - '(?:pull model manifest|max retries exceeded): Get .{0,600}?(?:dial tcp|TLS handshake timeout|connection
    reset|EOF|no such host)'
unless:
  - 'proxyconnect|x509'
cause: The Ollama server, which does the downloading, has no route to the registry or cannot resolve its
  name.
fixes:
  - summary: Set HTTPS_PROXY in the server's environment (systemctl edit ollama), not in the client's,
      and restart it; check DNS and the firewall.
    kind: env
    safety: manual
  - summary: Or download a GGUF file elsewhere, and import it with ollama create.
    kind: other
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/1859
  - https://github.com/ollama/ollama/issues/3816
example: |
  Error: pull model manifest: Get "https://registry.example.com/v2/library/chat/manifests/latest": dial tcp 203.0.113.7:443: i/o timeout
