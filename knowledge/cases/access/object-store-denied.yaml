title: The model's bucket cannot be read
family: access
affected: any
signatures:
  - '(?:runai_(?:request|response)|libstreamer).{0,80}?File access error'
  - 'NoCredentialsError|Unable to locate credentials'
  - 'An error occurred \((?:AccessDenied|InvalidAccessKeyId|SignatureDoesNotMatch|NoSuchBucket|403)\)'
  - 'DefaultCredentialsError|Could not connect to the endpoint URL'
cause: The loader has no valid credentials, endpoint or region for the object store. The Run:ai streamer
  does not read every source of settings that the AWS command line does.
fixes:
  - summary: Set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_REGION. For a store other than S3, add
      AWS_ENDPOINT_URL, RUNAI_STREAMER_S3_USE_VIRTUAL_ADDRESSING=0 and AWS_CA_BUNDLE.
    kind: env
    safety: manual
  - summary: Upgrade runai-model-streamer, or copy the model to a local disk.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/12311
  - https://github.com/vllm-project/production-stack/issues/193
example: |
  Exception: Could not send runai_request to libstreamer due to: b'File access error'
