title: Docker cannot hand a GPU to the container
family: device
affected: any
signatures:
  - 'could not select device driver .{0,20}with capabilities'
  - 'unknown or invalid runtime name: nvidia|Unknown runtime specified nvidia'
  - 'unresolvable CDI devices|failed to discover GPU vendor from CDI'
  - 'nvidia-container-cli: (?:initialization|mount|device) error'
unless:
  - 'driver/library version mismatch'
cause: The NVIDIA Container Toolkit is missing, is not registered with the container runtime, or cannot
  reach the host's driver.
fixes:
  - summary: Check nvidia-smi on the host, install nvidia-container-toolkit, register it and restart
      Docker.
    kind: package
    safety: manual
    command: sudo nvidia-ctk runtime configure --runtime=docker && sudo systemctl restart docker
sources:
  - https://github.com/hiyouga/LlamaFactory/issues/5268
  - https://github.com/ollama/ollama/blob/v0.33.0-rc2/docs/troubleshooting.mdx
example: |
  docker: Error response from daemon: could not select device driver "" with capabilities: [[gpu]].
