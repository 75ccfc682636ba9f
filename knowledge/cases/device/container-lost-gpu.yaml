title: A running container lost its GPUs
family: device
affected: any
signatures:
  - 'Failed to initialize NVML: Unknown Error'
  - 'NVMLError_Unknown'
cause: NVML cannot open the GPU. Containers lose their device permissions when systemd reloads and
  manages Docker's cgroups.
fixes:
  - summary: 'Restart the container. To keep it from recurring, set "exec-opts": ["native.cgroupdriver=cgroupfs"]
      in /etc/docker/daemon.json, and no-cgroups = false for the NVIDIA runtime.'
    kind: other
    safety: manual
  - summary: If nvidia-smi fails on the host too, look for Xid errors in dmesg, and reboot or update the
      driver.
    kind: hardware
    safety: manual
example: |
  pynvml.NVMLError_Unknown: Unknown Error
