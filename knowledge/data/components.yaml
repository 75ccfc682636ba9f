# What an engine runs without being asked, each with the change that avoids it. What a flag turns on
# is in features.yaml. Patterns ignore case, and conditions are those of symptoms.yaml.
#   why         how it goes wrong, where that is not plain from its name
#   when        the launch can have it
#   words       how a reporter names it
#   code        how a frame, an error or the last lines of a log name it
#   spared      what a launch that works has in its place, as in "it is fine on the CPU"
#   strength    a factor for the reporter's words, below 1 where they name a step and not a cause
#   usual       its weight, by kind of trouble, when nothing points to it. A feature that is merely
#               turned on has 0.2
#   usual_when  the launches for which that holds

- name: the fused all-reduce
  why: FlashInfer fuses it with the norm by default, and needs NVLink multicast between all ranks for that.
  engines: [vllm, sglang]
  words: 'all.?reduce.{0,12}fus|fus\w+.all.?reduce|mnnvl|flashinfer.{0,12}all.?reduce'
  code: 'all.?reduce.{0,12}fus|fused.all.?reduce|mnnvl|flashinfer.(?:comm\b|all.?reduce)'
  strength: 1.1
  usual: {hang: 0.15, garbage: 0.12, failure: 0.09}
  usual_when: 'several_gpus and about("\\b(?:G?B[23]00|H[12]00|H20)\\b")'
  fixes:
    - summary: Turn the fusion off with --compilation-config '{"pass_config":{"fuse_allreduce_rms":false}}' and VLLM_ALLREDUCE_USE_FLASHINFER=0. Decoding is a little slower.
      kind: args
      safety: tradeoff
      engines: [vllm]
      args: {--compilation-config: '{"pass_config":{"fuse_allreduce_rms":false}}'}
      env: {VLLM_ALLREDUCE_USE_FLASHINFER: '0'}
    - {summary: 'Turn the fusion off with --enforce-disable-flashinfer-allreduce-fusion. Decoding is a little slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--enforce-disable-flashinfer-allreduce-fusion: true}}

- name: the engine's own all-reduce
  engines: [vllm, sglang]
  words: 'custom.?all.?reduce|quick.?reduce'
  fixes:
    - {summary: 'Leave the all-reduce to NCCL with --disable-custom-all-reduce, which is a little slower.', kind: args, safety: tradeoff, args: {--disable-custom-all-reduce: true}}

- name: the all-reduce over symmetric memory
  engines: [vllm]
  words: &symmetric 'symm\w*.?mem'
  code: *symmetric
  fixes:
    - {summary: 'Leave the all-reduce to NCCL with VLLM_ALLREDUCE_USE_SYMM_MEM=0, which is a little slower.', kind: env, safety: tradeoff, env: {VLLM_ALLREDUCE_USE_SYMM_MEM: '0'}}

- name: FlashInfer's autotuning
  engines: [vllm, sglang]
  words: '(?<!triton )(?<!max.)auto.?tun'
  code: 'flashinfer.autotun|\[AutoTuner\]|flashinfer\.jit.{0,30}autotun'
  strength: 1.05
  fixes:
    - {summary: 'Skip the tuning with --no-enable-flashinfer-autotune. Some kernels run slower.', kind: args, safety: tradeoff, engines: [vllm], args: {--no-enable-flashinfer-autotune: true}}
    - {summary: 'Skip the tuning with --disable-flashinfer-autotune. Some kernels run slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--disable-flashinfer-autotune: true}}

- name: FlashInfer's sampler
  engines: [vllm, sglang]
  words: &sampler 'flashinfer.{0,14}sampl|top.?[kp]\w{0,12}sampling.?from'
  code: *sampler
  fixes:
    - {summary: 'Sample with PyTorch: set VLLM_USE_FLASHINFER_SAMPLER=0, which is a little slower.', kind: env, safety: tradeoff, engines: [vllm], env: {VLLM_USE_FLASHINFER_SAMPLER: '0'}}
    - {summary: 'Sample with --sampling-backend pytorch, which is a little slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--sampling-backend: pytorch}}

- name: DeepGEMM
  engines: [vllm, sglang]
  when: platform in (none, "cuda")
  words: 'deep.?gemm|ue8m0'
  code: 'deep.?gemm'
  usual: {garbage: 0.18, failure: 0.1}
  usual_when: 'about("fp8(?! kv)") and about("G?B[23]00|GB10|sm_?1[02]\\d|blackwell|RTX ?(?:50|PRO)")'
  fixes:
    - {summary: 'Use other FP8 kernels with VLLM_USE_DEEP_GEMM=0, which may be slower.', kind: env, safety: tradeoff, engines: [vllm], env: {VLLM_USE_DEEP_GEMM: '0'}}
    - {summary: 'Use other FP8 kernels with SGLANG_ENABLE_JIT_DEEPGEMM=0, which may be slower.', kind: env, safety: tradeoff, engines: [sglang], env: {SGLANG_ENABLE_JIT_DEEPGEMM: '0'}}

- name: the fusion of the shared experts
  why: SGLang loads them as further routed experts, which goes wrong where the two are quantized or shaped differently.
  engines: [sglang]
  words: 'shared.experts?'
  code: 'shared.experts?|_load_w(?:13|2)\b'
  usual: {garbage: 0.19, failure: 0.13}
  usual_when: about("glm-?[45]|deepseek|kimi|minimax-?m3")
  fixes:
    - {summary: 'Keep the shared experts apart with --disable-shared-experts-fusion, which is a little slower.', kind: args, safety: tradeoff, args: {--disable-shared-experts-fusion: true}}

- name: the MoE kernel
  why: The engine picks one for the GPU and the quantization, and not each suits every model.
  engines: [vllm, sglang]
  words: '(?:flashinfer|trtllm|cutlass|cutedsl|b12x|marlin|triton|humming|fused|fp[48])\w*\W{1,3}(?:\w+\W{1,3}){0,2}moe\b|moe.(?:runner|backend|kernel)'
  code: '(?:flashinfer|trtllm|cutlass|cutedsl|b12x|marlin|humming)\w{0,24}moe|moe\S{0,24}(?:flashinfer|trtllm|cutlass|cutedsl|b12x|marlin|humming)|flashinfer.fused_moe'
  usual: {garbage: 0.17, hang: 0.08, failure: 0.11}
  usual_when: 'about("[nm][vx]fp4|gpt-oss") and about("moe|-A\\d+B|glm|deepseek|kimi|minimax|gpt-oss|nemotron")'
  fixes:
    - {summary: 'Run the experts on another kernel with --moe-backend {{ portable_kernel }}, which may be slower.', kind: args, safety: tradeoff, engines: [vllm], args: {--moe-backend: '{{ portable_kernel }}'}}
    - {summary: 'Run the experts on another kernel with --moe-runner-backend {{ portable_kernel }}, which may be slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--moe-runner-backend: '{{ portable_kernel }}'}}

- name: the kernel for the quantized linear layers
  engines: [vllm, sglang]
  words: &linear '(?:fp[48]|cutlass|marlin|machete)\w*.(?:gemm|linear|scaled.mm)|scaled_mm|mm_fp4|bmm_fp8|\w+LinearKernel'
  code: *linear
  strength: 0.9
  fixes:
    - {summary: 'Run the linear layers on another kernel with --linear-backend {{ portable_kernel }}, which may be slower.', kind: args, safety: tradeoff, engines: [vllm], args: {--linear-backend: '{{ portable_kernel }}'}}
    - {summary: 'Run the linear layers on another kernel with --fp4-gemm-backend marlin, which may be slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--fp4-gemm-backend: marlin}, when: 'about("fp4")'}
    - {summary: 'Run the linear layers on another kernel with --fp8-gemm-backend triton, which may be slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--fp8-gemm-backend: triton}, when: 'not about("fp4")'}

- name: the kernel for linear attention
  engines: [vllm, sglang]
  words: '(?:gdn|gated.?delta\w*).(?:prefill|decode|kernel)|flashinfer.{0,12}gdn'
  code: 'flashinfer\S{0,20}(?:gdn|delta.rule)|gdn.(?:prefill|flashinfer|cutedsl)'
  fixes:
    - {summary: 'Use the Triton kernel with --gdn-prefill-backend triton, which may be slower.', kind: args, safety: tradeoff, engines: [vllm], args: {--gdn-prefill-backend: triton}}
    - {summary: 'Use the Triton kernel with --linear-attn-backend triton, which may be slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--linear-attn-backend: triton}}

- name: the sparse attention backend
  why: Its kernels are written for each GPU generation apart, and often have a defect or a gap on one of them.
  engines: [vllm, sglang]
  words: &sparse 'sparse.?(?:mla|att|prefill|decode)|mla.?sparse|prefill.sparse|(?<![a-z])[dnq]sa.(?:backend|decode|prefill|kernel|att|index)|\bindexer|mqa.logits'
  code: *sparse
  strength: 0.85
  usual: {garbage: 0.13, failure: 0.09}
  usual_when: about("deepseek-?v(?:3\\.2|4)|glm-?5|flash-next")
  fixes:
    - {summary: 'Turn off the breakable CUDA graphs, which can hand these kernels bad input, with VLLM_USE_BREAKABLE_CUDAGRAPH=0.', kind: env, safety: tradeoff, engines: [vllm], env: {VLLM_USE_BREAKABLE_CUDAGRAPH: '0'}, when: 'not logged("(?:Attribute|Type|Name)Error")'}
    - {summary: 'Use the portable kernels with --dsa-prefill-backend tilelang and --dsa-decode-backend tilelang, which are slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--dsa-prefill-backend: tilelang, --dsa-decode-backend: tilelang}, when: 'not about("tilelang|qsa|flash-next|deepseek-?v4")'}
    - {summary: 'Run another build of {{ engine_name }}: a later nightly, in which this GPU''s kernel may be mended, or the release before this one.', kind: package, safety: manual}

- name: the attention backend that the engine picked
  engines: [vllm, sglang]
  when: option("--attention-backend", "VLLM_ATTENTION_BACKEND") is none and not about("sparse.?(?:mla|att|prefill|decode)|mla.?sparse|prefill.sparse|\\b[dnq]sa\\b")
  words: 'attention (?:backend|kernel)|flash.?att(?:n|ention)|\bfa[234]\b|trtllm.(?:mha|mla|att|gen)|flashinfer.(?:att|backend|decode|prefill|mla)|\bxqa\b|fmha|rocm_attn|flash.?mla'
  code: 'fmha|\bxqa|BatchPrefill|BatchDecode|paged.?attention|(?<![a-z])flash.?att(?:n|ention)|flashinfer\.(?:decode|prefill)|trtllm_(?:mha|batch)'
  strength: 0.95
  usual: {garbage: 0.1, failure: 0.05}
  fixes:
    - {summary: 'Use the Triton kernels with --attention-backend TRITON_ATTN, which is slower.', kind: args, safety: tradeoff, engines: [vllm], args: {--attention-backend: TRITON_ATTN}, when: 'not about("mla\\b")'}
    - {summary: 'Use the Triton kernels with --attention-backend TRITON_MLA, which is slower.', kind: args, safety: tradeoff, engines: [vllm], args: {--attention-backend: TRITON_MLA}, when: 'about("mla\\b")'}
    - {summary: 'Use the Triton kernels with --attention-backend triton, which is slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--attention-backend: triton}}

- name: AITER
  engines: [vllm, sglang]
  when: platform == "rocm" or about("\\baiter")
  words: '(?<![a-z])aiter'
  code: '(?<![a-z])aiter'
  usual: {garbage: 0.19, hang: 0.12, failure: 0.14}
  usual_when: engine == "sglang"
  fixes:
    - {summary: 'Use the other ROCm kernels with VLLM_ROCM_USE_AITER=0, which is slower.', kind: env, safety: tradeoff, engines: [vllm], env: {VLLM_ROCM_USE_AITER: '0'}}
    - {summary: 'Use the other ROCm kernels with SGLANG_USE_AITER=0 and --attention-backend triton, which is slower.', kind: env, safety: tradeoff, engines: [sglang], env: {SGLANG_USE_AITER: '0'}, args: {--attention-backend: triton}}

- name: the V2 model runner
  engines: [vllm]
  words: 'model.?runner.?v2|v2.(?:gpu.)?(?:model.)?runner|\bmr.?v2'
  code: '^vllm\.v1\.worker\.gpu\.(?!model_runner|cudagraph|spec_decode)'
  spared: '\bv1 (?:model )?runner|\bmr.?v1|model.?runner.?v1'
  strength: 1.1
  usual: {garbage: 0.26, hang: 0.16, failure: 0.16}
  usual_when: (report.worked_in or regressed) and version and not about("\\bmr.?v1")
  fixes:
    - {summary: 'Use the older model runner with VLLM_USE_V2_MODEL_RUNNER=0, which lacks some features.', kind: env, safety: tradeoff, env: {VLLM_USE_V2_MODEL_RUNNER: '0'}}

- name: Intel's GPU runtime
  why: Level Zero and oneCCL fail with some versions of the Linux kernel and the GPU's firmware, above all between GPUs.
  engines: [vllm, sglang]
  words: &intel 'oneccl|\bxccl|level.zero|(?-i:\b(?:UR|ZE)_RESULT_ERROR)|zeMemOpen|ccl_comm'
  code: *intel
  fixes:
    - {summary: 'Install the Linux kernel, firmware and compute runtime that the engine''s XPU image was validated with, or newer ones.', kind: package, safety: manual}
    - {summary: 'Keep oneCCL off its GPU kernels and peer-to-peer transfers with CCL_ENABLE_SYCL_KERNELS=0 and CCL_TOPO_P2P_ACCESS=0, which is much slower.', kind: env, safety: manual}

- name: the CUDA graph for prefill
  engines: [sglang]
  words: &prefill-graph '(?:prefill|piecewise|breakable).(?:cuda.?)?graph|\b[bp]cg\b|graph.backend.prefill'
  code: *prefill-graph
  fixes:
    - {summary: 'Run prefill without CUDA graphs: add --disable-prefill-cuda-graph. Short prompts are slower.', kind: args, safety: tradeoff, versions: '>=0.5.14', args: {--disable-prefill-cuda-graph: true}}
    - {summary: 'Run prefill without CUDA graphs: add --disable-piecewise-cuda-graph. Short prompts are slower.', kind: args, safety: tradeoff, versions: '<0.5.14', args: {--disable-piecewise-cuda-graph: true}, when: version}

- name: the cache of compiled graphs
  engines: [vllm]
  words: 'compil\w+.cache|\baot.(?:cache|load|artifact)|second (?:start|launch|boot)|warm (?:re)?start|cached? artifact'
  code: 'aot_compile|compile_cache|load_compiled|compilation\.caching'
  fixes:
    - {summary: 'Compile anew with VLLM_DISABLE_COMPILE_CACHE=1, or delete ~/.cache/vllm/torch_compile_cache. The start is slower.', kind: env, safety: tradeoff, env: {VLLM_DISABLE_COMPILE_CACHE: '1'}}

- name: graph capture and compilation
  engines: [vllm, sglang]
  words: 'cuda.?graph|graph.(?:capture|replay|mode)|(?:hip|xpu|acl).graph|torch\.compile|inductor|dynamo\b'
  spared: '\beager\b'
  strength: 0.66
  usual: {garbage: 0.11, hang: 0.1, failure: 0.06}
  fixes:
    - {summary: 'Run without CUDA graphs: add {{ flag("eager") }}. Decoding is slower.', kind: args, safety: tradeoff, args: {'{{ flag("eager") }}': true}}

- name: the prefix cache
  engines: [vllm, sglang]
  words: '(?:prefix|radix).cach|(?:shared|same).prefix|cache.hit|(?:second|repeated|identical) (?:request|prompt)|\bapc\b'
  code: 'radix_cache'
  strength: 0.9
  fixes:
    - {summary: 'Turn it off with --no-enable-prefix-caching. Shared prompt prefixes are computed again.', kind: args, safety: tradeoff, engines: [vllm], args: {--no-enable-prefix-caching: true, --enable-prefix-caching: false}}
    - {summary: 'Turn it off with --disable-radix-cache. Shared prompt prefixes are computed again.', kind: args, safety: tradeoff, engines: [sglang], args: {--disable-radix-cache: true}}

- name: the overlap of scheduling with the forward pass
  engines: [vllm, sglang]
  words: 'async\w*.schedul|overlap.schedul|spec.?v2'
  fixes:
    - {summary: 'Turn it off with --no-async-scheduling. Throughput drops somewhat.', kind: args, safety: tradeoff, engines: [vllm], args: {--no-async-scheduling: true, --async-scheduling: false}}
    - {summary: 'Turn it off with --disable-overlap-schedule. Throughput drops somewhat.', kind: args, safety: tradeoff, engines: [sglang], args: {--disable-overlap-schedule: true}}

- name: the model's image and audio encoder
  engines: [vllm, sglang]
  words: '(?:vision|audio|visual|mm).(?:tower|encoder|embedder|attention)|\bvit\b|encoder.cache|multi.?modal (?:profil|warm|process|encoder)'
  code: 'vision.(?:tower|model|embed)|\bvisual\.|audio.tower|embed_multimodal|mm_encoder|vit_attn|multimodal\.(?:profiling|processing|encoder_budget)|attention\.vision'
  fixes:
    - {summary: 'Serve text only with --language-model-only, which skips the encoder.', kind: args, safety: tradeoff, engines: [vllm], args: {--language-model-only: true}}
    - {summary: 'Give the encoder another attention kernel with --mm-encoder-attn-backend TORCH_SDPA, which is slower.', kind: args, safety: tradeoff, engines: [vllm], args: {--mm-encoder-attn-backend: TORCH_SDPA}, when: &attends 'logged("attn|attention")'}
    - {summary: 'Give the encoder another attention kernel with --mm-attention-backend sdpa, which is slower.', kind: args, safety: tradeoff, engines: [sglang], args: {--mm-attention-backend: sdpa}, when: *attends}

- name: the binding of threads to CPU cores
  engines: [vllm]
  when: about("cpu.backend|cpu (?:build|image|wheel)|vllm.cpu|\\+cpu\\b|platform cpu|macos|apple silicon")
  words: '\b(?:open)?o?mp\b.thread|openmp|\bnuma\b|thread.bind|affinity'
  code: 'ompmultiprocessing|omp_cpuids|init_cpu_threads|numa_'
  usual: {hang: 0.22}
  fixes:
    - {summary: 'Leave the threads unbound with VLLM_CPU_OMP_THREADS_BIND=nobind, and set OMP_NUM_THREADS to a few cores.', kind: env, safety: tradeoff, env: {VLLM_CPU_OMP_THREADS_BIND: nobind}}

- name: the split across GPUs
  engines: [vllm, sglang]
  when: several_gpus
  words: '(?:only|when|at|with) (?:\w+ )?(?:tp|tensor.parallel\S*) ?> ?1'
  spared: &one-gpu '(?:single|one|1)[ -](?:gpu|card|device)|\btp\W{0,2}1\b|parallel.size\W{1,2}1\b'
  strength: 0.7
  fixes:
    - {summary: 'Run it on one GPU if it fits, or split it by layers with {{ flag("pp") }} in place of tensor parallelism.', kind: args, safety: manual}

- name: the engine's handling of this checkpoint's quantization
  why: It may build a layer quantized that the checkpoint stores plain, or the reverse, or drop its scales.
  engines: [vllm, sglang]
  when: about("fp[48]|awq|gptq|w[48]a(?:4|8|16)|int[48]|auto.?round|compressed.tensors|modelopt|quark|quantized|bnb|gguf")
  words: 'quantized (?:\S+ )?(?:checkpoint|model|lm.head|embed|layer)|(?:fp[48]|awq|gptq|w\da\d+|auto.?round|compressed.tensors|modelopt|quark|gguf)\W{1,3}(?:\S+ ){0,2}checkpoint|mixed.precision|ignore.list|exclude.modules'
  code: 'weight_(?:packed|scale)|\bqweight|input_scale'
  spared: '\b(?:bf16|unquantized|original|base) (?:\S+ )?(?:model|checkpoint|weights|version)|same (?:checkpoint|model|weights).{0,40}(?:vllm|sglang|transformers)|(?:fp8|awq|gptq) (?:checkpoint|version|build|variant)'
  strength: 0.75
  usual: {garbage: 0.14}
  fixes:
    - {summary: 'Serve the unquantized checkpoint, or one in another quantization format or from another publisher.', kind: other-model, safety: manual}

- name: the Vulkan backend
  engines: [llama.cpp]
  when: backend == "vulkan"
  words: 'vulkan|coopmat|\bradv\b|\bvk::'
  code: 'ggml-vulkan\.cpp|\bvk::'
  spared: &elsewhere '\b(?:cpu|cuda|rocm|hip|sycl|vulkan|metal)\b|-ngl 0|dev(?:ice)? none'
  strength: 0.8
  usual: &backend {garbage: 0.21, hang: 0.15, failure: 0.17}
  fixes:
    - summary: >-
        Turn off the shaders that drivers most often get wrong, with GGML_VK_DISABLE_COOPMAT=1,
        GGML_VK_DISABLE_COOPMAT2=1, GGML_VK_DISABLE_INTEGER_DOT_PRODUCT=1 and GGML_VK_DISABLE_FUSION=1. Prompts are slower.
      kind: env
      safety: tradeoff
      env: {GGML_VK_DISABLE_COOPMAT: '1', GGML_VK_DISABLE_COOPMAT2: '1', GGML_VK_DISABLE_INTEGER_DOT_PRODUCT: '1', GGML_VK_DISABLE_FUSION: '1'}
    - {summary: 'Use the build for the GPU vendor''s own backend, or the CPU with --device none. Another version of the GPU driver may also help.', kind: package, safety: manual}

- name: the ROCm (HIP) backend
  engines: [llama.cpp]
  when: backend == "hip"
  words: '\bhip\b|rocm'
  spared: *elsewhere
  strength: 0.8
  usual: *backend
  fixes:
    - {summary: 'Use the Vulkan build on this GPU, or --device Vulkan0 in a build that has both.', kind: package, safety: manual}

- name: the SYCL backend
  engines: [llama.cpp]
  when: backend == "sycl"
  words: 'sycl'
  code: 'ggml-sycl[./]\S*[ch]pp|SYCL error'
  spared: *elsewhere
  strength: 0.8
  usual: *backend
  fixes:
    - summary: >-
        Turn off its reordered weights and oneDNN with GGML_SYCL_ENABLE_OPT=0 and GGML_SYCL_ENABLE_DNN=0
        (in older builds GGML_SYCL_DISABLE_OPT=1 and GGML_SYCL_DISABLE_DNN=1), which is slower.
      kind: env
      safety: tradeoff
      env: {GGML_SYCL_ENABLE_OPT: '0', GGML_SYCL_ENABLE_DNN: '0', GGML_SYCL_DISABLE_OPT: '1', GGML_SYCL_DISABLE_DNN: '1'}
    - {summary: 'Use the Vulkan build on this GPU.', kind: package, safety: manual}

- name: the Metal backend
  engines: [llama.cpp]
  when: backend == "metal"
  words: '\bmetal\b'
  spared: *elsewhere
  strength: 0.7
  usual: {garbage: 0.17, failure: 0.1}
  fixes:
    - summary: Turn off its optimizations with GGML_METAL_TENSOR_DISABLE=1, GGML_METAL_FUSION_DISABLE=1 and GGML_METAL_CONCURRENCY_DISABLE=1, which is slower.
      kind: env
      safety: tradeoff
      env: {GGML_METAL_TENSOR_DISABLE: '1', GGML_METAL_FUSION_DISABLE: '1', GGML_METAL_CONCURRENCY_DISABLE: '1'}
    - &on-cpu {summary: 'Run it on the CPU with --device none, which is much slower.', kind: args, safety: manual}

- name: the OpenCL or NPU backend
  engines: [llama.cpp]
  when: backend == "other"
  words: 'opencl|hexagon|openvino|webgpu|\bcann\b|\bmusa\b|adreno'
  spared: *elsewhere
  strength: 0.8
  usual: *backend
  fixes: [*on-cpu]

- name: a CUDA toolkit that is newer than the driver
  engines: [llama.cpp]
  when: toolkit_is_newer
  code: 'CUDA error|ggml_cuda_compute_forward'
  usual: {garbage: 0.22, failure: 0.22}
  fixes:
    - {summary: 'Update the NVIDIA driver to one for this CUDA version, or build with the toolkit that nvidia-smi names.', kind: package, safety: manual}

- name: the CUDA backend's use of graphs and fused kernels
  engines: [llama.cpp]
  when: backend == "cuda"
  words: 'cuda.?graph|\bfus(?:ion|ed)\b'
  code: 'cuda_?graph'
  usual: {garbage: 0.12, hang: 0.12, failure: 0.1}
  fixes:
    - {summary: 'Turn them off with GGML_CUDA_DISABLE_GRAPHS=1 and GGML_CUDA_DISABLE_FUSION=1. Decoding is slower.', kind: env, safety: tradeoff, env: {GGML_CUDA_DISABLE_GRAPHS: '1', GGML_CUDA_DISABLE_FUSION: '1'}}

- name: the CUDA kernels for quantized matrices
  why: Some CUDA toolkits compile them wrongly, above all for RTX 50 cards.
  engines: [llama.cpp]
  when: backend == "cuda"
  words: '\bmmv?q\b|mul_mat(?:_vec)?_q|mul_mat_id|cuda (?:toolkit )?13\.2\b'
  code: '\bmmv?q\b|mul_mat(?:_vec)?_q|mul_mat_id'
  usual: {garbage: 0.165, failure: 0.14}
  usual_when: about("RTX ?(?:50|PRO)|blackwell|sm_?12\\d|GB10")
  fixes:
    - {summary: 'Build with another CUDA toolkit that the driver supports, or with -DGGML_CUDA_FORCE_CUBLAS=ON, which needs more memory.', kind: package, safety: manual}

- name: the cuBLAS library
  why: One from another CUDA version than the build's, or the driver's, refuses calls that are valid.
  engines: [llama.cpp]
  code: 'cublas(?:Gemm|Sgemm|Create|_STATUS_(?!ALLOC))|mul_mat_cublas'
  fixes:
    - {summary: 'Make the build, the cuBLAS on the library path and the driver of one CUDA version, or build with -DGGML_CUDA_FORCE_MMQ=ON.', kind: package, safety: manual}

- name: flash attention
  engines: [llama.cpp]
  when: option("-fa", "--flash-attn") not in ("off", "0")
  words: 'flash.?att|(?-i:\bFA\b)|-fa\b|fattn'
  code: 'fattn|flash_attn_ext'
  usual: {garbage: 0.16, hang: 0.09, failure: 0.11}
  usual_when: backend not in (none, "cpu")
  fixes:
    - {summary: 'Turn it off with --flash-attn off. Long contexts are slower and need more memory.', kind: args, safety: tradeoff, args: {--flash-attn: 'off'}}

- name: the automatic fit to the free memory
  engines: [llama.cpp]
  when: option("-fit", "--fit") != "off"
  words: '(?<!\w)-{1,2}fitt?\b|fitting params|auto.?fit'
  code: 'params_fit|fitting params|fit_params(?!: encountered)'
  fixes:
    - {summary: 'Turn it off with --fit off, and set --n-gpu-layers and --ctx-size yourself.', kind: args, safety: tradeoff, args: {--fit: 'off'}}

- name: the mapping of the model file into memory
  engines: [llama.cpp]
  when: option("--no-mmap", "-dio", "--direct-io") is none and option("--load-mode", "-lm") in (none, "mmap")
  words: 'mmap|load_tensors'
  usual: {hang: 0.22}
  usual_when: 'says("(?:at|while|during|when|on) (?:\\w+ )?load|model load|loading model")'
  fixes:
    - {summary: 'Read the file without mapping it: add --no-mmap or --direct-io (in newer builds --load-mode none or dio).', kind: args, safety: tradeoff, args: {--no-mmap: true}}

- name: the locking of the weights in RAM
  engines: [llama.cpp]
  when: about("mlock")
  code: 'llama.mmap\.cpp|llama_mlock'
  fixes:
    - {summary: 'Leave them unlocked: remove --mlock, or in newer builds use --load-mode mmap.', kind: args, safety: manual}

- name: the server's prompt cache with its context checkpoints
  engines: [llama.cpp]
  words: 'prompt.cach|(?:context|ctx).checkpoint|cache.ram|(?<!or )second (?:request|prompt|message|turn)'
  code: 'create_check|restored context checkpoint|prompt_(?:save|load|cache)|state_(?:seq|write|read)'
  strength: 0.78
  fixes:
    - {summary: 'Turn them off with --cache-ram 0 and --ctx-checkpoints 0. Earlier turns are then computed again.', kind: args, safety: tradeoff, args: {--cache-ram: '0', --ctx-checkpoints: '0'}}

- name: the server's parallel slots
  engines: [llama.cpp]
  words: 'concurrent|parallel (?:requests|slots|sequences)|multi\w*.(?:slot|seq)|kv.unified|unified kv'
  spared: 'single (?:slot|request)|(?:-np|--parallel) 1\b'
  strength: 0.9
  fixes:
    - {summary: 'Serve one request at a time with --parallel 1.', kind: args, safety: tradeoff, args: {--parallel: '1'}}

- name: the size of the batch
  why: Some kernels overflow or outlast the driver's timeout with a large one.
  engines: [llama.cpp]
  words: '(?:high|large|big)\w* (?:n_)?u?batch'
  fixes:
    - {summary: 'Lower it with --ubatch-size 256. Prompts are slower.', kind: args, safety: tradeoff, args: {--ubatch-size: '256'}}

- name: the size of the batch for an image
  why: This model attends to a whole image at once, so all of its tokens must fit --ubatch-size.
  engines: [llama.cpp]
  when: about("gemma|non-causal")
  words: 'images?\b(?<!docker image)(?!:)'
  code: 'non-causal attention|decode_image_chunk|decoding image batch'
  strength: 1.1
  fixes:
    - {summary: 'Make one batch hold a whole image with --ubatch-size 2048 and --batch-size 2048, which needs more memory, or lower --image-max-tokens.', kind: args, safety: tradeoff, args: {--ubatch-size: '2048', --batch-size: '2048'}}

- name: the multimodal projector on the GPU
  engines: [llama.cpp]
  when: not logged("projector type|unable to find tensor|mismatch between|key not found|failed to open")
  words: 'mmproj|\bmtmd|\bclip\b|vision (?:encoder|input|model)|(?:image|audio) (?:input|process|encod)|(?:process|encod|send|upload)\w+ (?:an? )?image'
  code: 'clip_(?:image|init|model|encode)|mtmd_\w*encode'
  strength: 1.04
  fixes:
    - {summary: 'Keep the projector on the CPU with --no-mmproj-offload. Images are slower.', kind: args, safety: tradeoff, args: {--no-mmproj-offload: true}}
    - {summary: 'Serve text only with --no-mmproj.', kind: args, safety: manual}

- name: the repacking of weights for this CPU
  engines: [llama.cpp]
  words: 'repack|kleidi|\bamx\b'
  code: 'repack\.cpp|kleidiai|ggml_backend_amx|amx/mmq'
  usual: {garbage: 0.18, failure: 0.12}
  usual_when: backend == "cpu"
  fixes:
    - {summary: 'Keep the weights as they are with --no-repack. Prompts are slower on the CPU.', kind: args, safety: tradeoff, args: {--no-repack: true}}

- name: the split across GPUs
  engines: [llama.cpp]
  words: 'multi.?gpu|(?:two|dual|both|multiple) (?:\w+ )?(?:gpus|cards)|across (?:\w+ )?gpus|peer.to.peer|\bp2p\b'
  spared: *one-gpu
  strength: 0.85
  fixes:
    - {summary: 'Use one GPU with --split-mode none, and leave the rest of the model on the CPU.', kind: args, safety: manual}

- name: a quantization type that needs its publisher's fork
  why: Ternary and one-bit files often use types or layouts that mainline llama.cpp lacks or defines differently.
  engines: [llama.cpp]
  words: 'ternary|bonsai|1\.58.?bit|bitnet|\bpt?q[12]_0'
  fixes:
    - {summary: 'Run it with the fork that the model card names, or download the file that the card marks as made for mainline llama.cpp.', kind: other-model, safety: manual}

- name: this GGUF file's quantization
  engines: [llama.cpp]
  words: '(?<![\w-])(?:i?q\d_\w+|[mn][xv]fp4|tq\d_0)(?![\w.-]| (?:kv|cache))'
  spared: '(?<![\w-])(?:i?q\d_\w+|b?f16)(?! (?:kv|cache))|other (?:quant|gguf)'
  strength: 0.62
  usual: {garbage: 0.11}
  fixes:
    - {summary: 'Use a GGUF in another quantization type, such as Q4_K_M or Q8_0, or from another publisher.', kind: other-model, safety: manual}
