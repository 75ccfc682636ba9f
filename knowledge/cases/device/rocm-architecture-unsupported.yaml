title: The ROCm build has no code for this AMD GPU
family: device
affected: any
signatures:
  - '(?:HIP|ROCm) error: (?:invalid device function|no kernel image)'
  - 'hipErrorInvalidDeviceFunction|hipErrorNoBinaryForGpu|HSA_STATUS_ERROR_INVALID_ISA'
  - 'Cannot read \S{0,200}TensileLibrary\S{0,40}'
  - 'Could not (?:load \S{0,200}TensileLibrary|initialize Tensile library)'
  - 'amdgpu is not supported'
  - 'Parsed unknown ROCm architecture'
captures:
  - '(?:GPU arch ?:|gpu_type=|GCN arch) ?\W?(?P<arch>gfx[0-9a-f]{3,4})'
cause: The engine, torch or rocBLAS was compiled without this GPU's architecture{% if arch %}, {{ arch
  }}{% endif %}. An integrated GPU beside a supported card causes the same.
fixes:
  - summary: Set HSA_OVERRIDE_GFX_VERSION to the nearest supported architecture (10.3.0 for RDNA 2,
      11.0.0 for RDNA 3), and hide an integrated GPU with HIP_VISIBLE_DEVICES.
    kind: env
    safety: manual
  - summary: 'Upgrade to a ROCm build that lists the GPU, or build from source for it (PYTORCH_ROCM_ARCH;
      llama.cpp: GPU_TARGETS or AMDGPU_TARGETS, or the Vulkan back end).'
    kind: package
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/14421
  - https://github.com/pytorch/pytorch/issues/164346
  - https://github.com/ROCm/legacy-rocm-build/issues/2719
example: |
  rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: No such file or directory for GPU arch : gfx1032
