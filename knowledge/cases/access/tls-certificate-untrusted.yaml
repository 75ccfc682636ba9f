title: The server's certificate is not trusted
family: access
affected: any
signatures:
  - 'CERTIFICATE_VERIFY_FAILED'
  - 'x509: certificate (?:signed by unknown authority|has expired|is valid for)'
  - 'invalid peer certificate|SSL (?:peer certificate or SSH remote key was not OK|server verification failed)'
cause: "The download meets a certificate that this machine does not trust: usually a company proxy's, or the
  image has no CA certificates, or the clock is wrong."
fixes:
  - summary: Add the proxy's CA certificate to the trust store (update-ca-certificates), and name the
      bundle in REQUESTS_CA_BUNDLE and SSL_CERT_FILE.
    kind: env
    safety: manual
  - summary: Or download the model elsewhere, and give its local path with HF_HUB_OFFLINE=1.
    kind: args
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/3337
example: |
  ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: self-signed certificate in certificate chain
