title: The configured proxy does not work
family: access
affected: any
signatures:
  - 'ProxyError|(?:Unable to|Cannot) connect to proxy'
  - 'proxyconnect tcp'
  - 'Tunnel connection failed: \d+|407 Proxy Authentication Required'
  - 'Unknown scheme for proxy URL|Missing dependencies for SOCKS support|Using SOCKS proxy, but'
cause: A proxy is named in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY, and it is unreachable, refuses the
  request, or has a scheme that the client cannot use.
fixes:
  - summary: Correct the proxy variables (inside a container, 127.0.0.1 is not the host; SOCKS needs
      socks5:// and httpx[socks]), or unset them if no proxy is needed.
    kind: env
    safety: manual
  - summary: Or give a local path, with HF_HUB_OFFLINE=1.
    kind: args
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/1859
  - https://github.com/ggml-org/llama.cpp/issues/21694
example: |
  requests.exceptions.ProxyError: Unable to connect to proxy, Connection refused
