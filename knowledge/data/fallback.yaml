# What to suspect when no case matches. Each lead adds up the weights of its clues, and the highest
# sum wins. Clues are case-insensitive patterns:
#   type     the exception's name
#   wording  the error's message; in a log without an error, its last lines
#   frame    `path:function` of a frame, counting for less the further it is from the failing one
#   report   anywhere in the report
# A weight of 6 settles the family alone, 3 is a good sign, and 1 only breaks a tie.

- code: gpu-memory-suspected
  family: memory
  cause: The GPU seems to have too little free memory for the weights, the KV cache or the warm-up.
  type: {'OutOfMemory': 8}
  wording:
    'out.?of.?(?:device.?)?memory|\boom\b|not enough (?:\w+ )?(?:memory|space in)|insufficient (?:\w+ )?memory|alloc_failed': 7
    '(?:failed|unable|cannot) to (?:allocate|reserve)|(?:free|available) (?:\w+ )?memory|memory (?:profil|pool|utiliz)|\bvram\b': 5
    'kv.?cache|cache blocks|mem.fraction|memory.utilization|\b[GM]i?B\b': 2.5
  frame: {'determine_(?:num_)?available|check_enough_kv|init_memory_pool|allocate_kv|profile_max_num': 3}
  fixes:
    - summary: Lower the context length ({{ flag("context") }}) and the batch ({{ flag("max_seqs") }}), and free the GPU of other processes. Then adjust {{ flag("memory_fraction") }}, down if the warm-up ran out and up if the cache is too small.
      kind: args
      safety: tradeoff
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - summary: Spread the model over more GPUs with {{ flag("tp") }}, or serve a quantized or smaller model.
      kind: args
      safety: tradeoff
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - summary: Reduce the context ({{ flag("context") }}) and offload fewer layers to the GPU ({{ "num_gpu" if engine == "ollama" else "-ngl" }}).
      kind: args
      safety: tradeoff
      engines: [llama.cpp, ollama]
    - {summary: 'Free the memory that other processes hold, or use a smaller quantization of the model.', kind: other-model, safety: manual, engines: [llama.cpp, ollama]}

- code: host-memory-suspected
  family: memory
  cause: The process seems to have run out of host memory.
  type: {'^MemoryError': 7}
  wording:
    'bad_alloc|cannot allocate memory|(?:host|system|cpu|pinned) (?:memory|ram)|swap space|CPUAllocator|paging file|memory pressure': 7.5
    '^killed|sigkill|signal\W+(?:9|killed)\b|oomkill|(?:code|status)\W{1,3}(?:-9|137)\b': 7
    'mmap|mlock': 2
  fixes:
    - {summary: 'Give the machine or container more RAM (its memory limit, or swap). The kernel log shows whether the OOM killer ended it.', kind: hardware, safety: manual, command: 'dmesg -T | grep -i -E "oom|killed process"'}
    - {summary: 'Ask for less host memory: a smaller or quantized model, a shorter context, less CPU offload or swap space, and MAX_JOBS=2 while kernels compile.', kind: args, safety: tradeoff}

- code: split-suspected
  family: parallelism
  cause: The parallel layout seems not to divide this model, or not to fit the devices.
  wording:
    'divisible|divide[sd]? evenly|evenly (?:divi|split|distrib)|% \S*(?:tp|ep|world|shard)\w* ==': 5
    'tensor.(?:model.)?parallel|pipeline.parallel|expert.parallel|data.parallel|context.parallel|\b(?:attn_|moe_)?(?:[tped]p|[dp]cp)(?:_size)?\b|world.size|num.shards?|sharded': 3.5
    'sharded is|(?:parallel|shard)\w* .{0,30}support': 1
    'partition|number of (?:\w+ )?(?:gpus|devices)|num_(?:kv_|attention_)?heads|split mode': 2
  frame: {':(?:divide|ensure_divisibility|verify_with_parallel_config|get_pp_indices)$|config/parallel': 4}
  fixes:
    - summary: Lower the tensor parallel size to one that divides the model's heads and widths. Try {{ flag("tp") }} 4, 2 or 1.
      kind: args
      safety: tradeoff
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - summary: Keep all GPUs by splitting another way, with pipeline parallelism ({{ flag("pp") }}) or, for a mixture of experts, expert parallelism. The sizes multiplied must equal the visible GPUs.
      kind: args
      safety: tradeoff
      engines: [vllm, sglang, tensorrt-llm]
    - {summary: 'Split by layer (--split-mode layer), with one --tensor-split entry for each GPU.', kind: args, safety: tradeoff, engines: [llama.cpp]}
    - &upgrade
      summary: Upgrade {{ engine_name }} to the latest release, or to a nightly build if the model is new.
      kind: package
      safety: risky
      command: '{{ upgrade }}'

- code: quantization-suspected
  family: quantization
  cause: This engine version seems unable to use the checkpoint's quantization with this model, dtype or GPU.
  wording:
    'quantiz|quant_(?:method|config|type|algo)|(?:ggml|tensor) type': 4.5
    'awq|gptq|marlin|machete|fp8|float8|fp4|int[48]\b|w[48]a(?:4|8|16)|bitsandbytes|\bbnb|compressed.?tensors|modelopt|exllama|\bscheme\b|e4m3|e5m2|[48].?bit|scaled_mm': 3.5
    'scales?\b|qweight|qzeros|g_idx|group.size|weight_packed|pack_factor|block_[nk]': 2.5
  frame: {'quantization/|bitsandbytes|compressed_tensors|gguf|marlin|/(?:awq|gptq|fp8)|:\w*quant': 4}
  report: {'awq|gptq|fp8|fp4|int[48]\b|w[48]a(?:8|16)|\bbnb|bitsandbytes': 0.8}
  fixes:
    - *upgrade
    - summary: Use another checkpoint of the model, unquantized (BF16) or in a quantization that this GPU supports, such as AWQ or GPTQ. Remove {{ flag("quantization") }}, so that the checkpoint's own method applies.
      kind: other-model
      safety: manual
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - {summary: 'Download or quantize the GGUF again in a standard type, such as Q4_K_M or Q8_0.', kind: other-model, safety: manual, engines: [llama.cpp, ollama]}

- code: dtype-suspected
  family: quantization
  cause: A kernel was given a dtype that it does not take.
  wording:
    'scalar type|same dtype|dtype (?:mismatch|must)|(?:unsupported|invalid|expected) (?:\w+ )?(?:dtype|data type)|not implemented for .(?:half|bfloat|float)': 5
    'b?float16|\bhalf\b|[bf][fp]16': 1.5
  fixes:
    - {summary: 'Set the dtype that the kernel needs: --dtype float16 for AWQ, GPTQ and older GPUs, otherwise --dtype bfloat16.', kind: args, safety: tradeoff}
    - *upgrade

- code: tensors-suspected
  family: checkpoint-mismatch
  cause: The checkpoint's tensor names or shapes seem not to be those that the loader expects for this config.
  type: {'KeyError': 0.5}
  wording:
    '\.(?:weight|bias)\b|state.?dict|(?:missing|unexpected) (?:key|tensor|weight)s?\b|loaded_weight|param(?:_data|\.data|\.size)|weights? .{0,60}(?:not (?:found|exist|initial|loaded)|does not exist)': 5
    'size mismatch|(?:wrong|mismatch\w*|different) shapes?|shapes? mismatch(?!: value)|number of tensors|exceeds dimension size|tensor .{1,80} not found': 3.5
    'shape|size of tensor|\btensors?\b|checkpoint': 1.2
  frame: {':(?:_?load_weights?|_load_module|_load_param|\w*weight_loader\w*|load_\w+_weight|_?load_(?:from_)?state_dict|_load_w\d+|get_tensor|get_filename)$': 4}
  report: {'params_dict\[': 2}
  fixes:
    - *upgrade
    - summary: Re-save (or merge and export) the model with the transformers version that the engine uses, so that tensor names, shapes and config.json match the original model's; or rename the keys that differ.
      kind: checkpoint
      safety: manual
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - &reconvert {summary: 'Re-convert the model with the current convert_hf_to_gguf.py, or download a newer GGUF made for this engine.', kind: checkpoint, safety: manual, engines: [llama.cpp, ollama]}

- code: damage-suspected
  family: checkpoint-corrupt
  cause: A file of the model seems to be missing, cut short or damaged.
  # No content of a file makes code name what does not exist, or call a function wrongly.
  type: {'Safetensor|Unpickling|BadZip': 6, 'JSONDecode|UnicodeDecode|EOFError': 2.5, 'NameError': -4}
  wording:
    'corrupt|truncated|incomplete|unexpected(?:ly reached)? (?:end of|eof)|deserializ|checksum|digest|\bmagic\b|zip archive|git.lfs|file bounds|failed to read': 5
    'expecting (?:value|property)|unterminated string|codec can.t decode': 3
    '\.(?:safetensors|bin|gguf|pth?)\b': 1.5
    'unexpected keyword argument|positional arguments?': -4
    'no such file.{0,300}\.(?:safetensors|bin)\b|(?:no|any) (?:model )?weights': 5
  frame: {'safetensors/|torch/serialization|weights_iterator|gguf_reader|zipfile': 4}
  fixes:
    - {summary: 'Re-download the model (git lfs pull for a clone), and check that every file is present with the size and hash of its source.', kind: checkpoint, safety: manual, command: hf download REPO_ID --force-download}
    - {summary: 'If you saved or converted it yourself, check the free disk space and export it again.', kind: checkpoint, safety: manual}

- code: config-suspected
  family: model-config
  cause: The model's config seems to lack a value that the engine reads, or to hold it in a form of another transformers version.
  wording:
    'Config\W{0,2} (?:object )?has no attribute|config\.json|params\.json|config(?:uration)? file|hf_config|key not found in model|hyperparameters': 5
    'rope|rotary|yarn|max.position|max.model.len|context.length|sliding.window|head_dim|hidden_size|vocab_size|num_hidden_layers|layer_types|torch_dtype|(?:text|vision)_config|hidden_act|activation function': 3.5
  frame: {'configuration_\w+\.py|transformers_utils/config|rope|rotary|get_(?:hf_text_config|and_verify_max_len|head_size|context_length)': 3.5}
  fixes:
    - summary: Upgrade {{ engine_name }}, and install the transformers version that it pins. A config saved by a newer transformers often reads differently.
      kind: package
      safety: risky
      command: '{{ upgrade }}'
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - summary: Compare config.json with the original model's, and add or correct the value that the error names, by editing a copy{{ {"vllm":" or with --hf-overrides", "sglang":" or with --json-model-override-args"}.get(engine, "") }}.
      kind: config
      safety: manual
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - {<<: *upgrade, engines: [llama.cpp, ollama]}
    - *reconvert

- code: processor-suspected
  family: model-config
  cause: The model's image, video or audio processor could not be built from its config files.
  wording: {'processor_config|(?:image|video|audio).?processor|feature.extractor|Processor\b': 4.5}
  frame: {'(?:image|video)_processing|processing_\w+\.py|feature_extraction|transformers_utils/processor': 3.5}
  fixes:
    - {summary: 'Copy preprocessor_config.json and the other processor files from the original model.', kind: config, safety: manual}
    - summary: Upgrade {{ engine_name }} and transformers together, or pin transformers to the version that saved the model.
      kind: package
      safety: risky
      command: '{{ upgrade }}'

- code: architecture-suspected
  family: architecture
  cause: This version of the engine seems to have no implementation of the model's type.
  wording:
    '(?<!cuda[ _])(?<!gpu )architectures?\b|model.type|(?:unknown|unsupported|unrecognized) (?:model|projector|configuration class)': 5
    'Transformers(?:For\w+|\w*Model|Mo[Ee]\w+| backend| implementation)|no (?:vllm|sglang) implementation': 5
    '^.(?:llama|llava|mi[sx]tral|qwen|gemma|phi|deepseek|glm|cohere|olmo|granite|falcon|starcoder|stablelm|mamba)[a-z\d_]{0,12}.$': 3.5
    'For(?:CausalLM|ConditionalGeneration|SequenceClassification)|not (?:yet )?supported': 1.2
  frame: {'models/registry|models/transformers\b|:(?:get_model_architecture|resolve_transformers\w+)': 4}
  report: {'has no (?:vllm|sglang) implementation|using transformers backend': 3.5}
  fixes:
    - summary: Upgrade {{ engine_name }} to the latest release or a nightly build{{ "" if engine in ("llama.cpp", "ollama") else ", and transformers with it" }}.
      kind: package
      safety: risky
      command: '{{ upgrade }}'
    - {summary: 'Check the architecture against the list of supported models. If it is absent, use the fork or plugin that the model card names, or a checkpoint converted to a supported architecture.', kind: other-model, safety: manual}

- code: tokenizer-suspected
  family: tokenizer
  cause: The tokenizer could not be built from the model's files with the installed libraries.
  wording:
    'tokenizer|sentencepiece|tiktoken|tekken|sp_model|\bbpe\b|vocab(?:ulary|_file|\.json| file)|merges': 5
    '(?:special|added|[be]os|pad|unk).tokens?': 3.5
  frame: {'tokeniz|sentencepiece|tiktoken|convert_slow': 4.5}
  fixes:
    - summary: Copy the tokenizer files from the original model, or name that model with {{ "--tokenizer-path" if engine == "sglang" else "--tokenizer" }}. A tokenizer of its own may need another --tokenizer-mode (slow, mistral).
      kind: checkpoint
      safety: manual
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - summary: Upgrade {{ engine_name }} with transformers and tokenizers. For a model with older tokenizer code, downgrade transformers to the version in its config.json.
      kind: package
      safety: risky
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - {<<: *upgrade, engines: [llama.cpp, ollama]}
    - *reconvert

- code: chat-template-suspected
  family: tokenizer
  cause: The chat template is missing, or the engine cannot parse it.
  wording: {'chat.template|jinja|minja': 6}
  frame: {'jinja2/|chat_template': 3}
  fixes:
    - summary: Pass a working template with {{ "--jinja --chat-template-file" if engine == "llama.cpp" else "--chat-template" }}.
      kind: args
      safety: manual
    - *upgrade

- code: package-suspected
  family: dependency
  cause: A package or shared library{% if library %}, probably {{ library }},{% endif %} seems to be missing or to be of a version that does not fit the others.
  type: {'Import|ModuleNotFound|PackageNotFound|DistributionNotFound|VersionConflict': 6, '^Pydantic': 4}
  wording:
    'executable file not found|command not found|shared library|\bdll\b|WinError (?:126|127|193|1114)\b': 6
    'pip install|not installed|please (?:install|upgrade)|\.(?:so|dll|dylib)\b|undefined symbol|\babi\b|failed to import|could not import': 5
    'module .{1,80} has no attribute|_OpNamespace|could not run .\w+::\w+. with arguments from the .cuda|operator \S+ does not exist|requires? \S+ ?[<>=]=|version mismatch|incompatible version': 5
    'unexpected keyword argument|positional arguments?|incompatible function arguments|type object .{1,60} has no attribute|expected at most \d+ argument': 3.2
  frame: {'^(?!.*(?:vllm|sglang)/)[a-z]\w+/.*:<module>$': 3, 'importlib': 1, '^(?:transformers|pydantic|fastapi|starlette|numpy|numba|outlines|xgrammar|prometheus|mistral_common)\w*/': 2.8}
  fixes:
    - summary: Install the version of {{ library or "the package that the error names" }} that {{ engine_name }} pins, by upgrading or downgrading it. A fresh environment gives matching versions of torch, transformers and the kernels.
      kind: package
      safety: risky
      command: pip check
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - {summary: 'Reinstall or rebuild it so that the program and its libraries come from one build, and put their folder on LD_LIBRARY_PATH (PATH on Windows).', kind: package, safety: manual, engines: [llama.cpp, ollama]}
    - *upgrade

- code: remote-code-suspected
  family: dependency
  cause: The model's own Python code failed. It was probably written for another version of transformers.
  frame: {'transformers_modules/': 5}
  fixes:
    - {summary: 'Pin transformers to the version in the model''s config.json (transformers_version), usually a downgrade, or download the model''s updated code.', kind: package, safety: risky}
    - summary: Upgrade {{ engine_name }}, which may implement the model without that code.
      kind: package
      safety: risky
      command: '{{ upgrade }}'

- code: toolchain-suspected
  family: dependency
  cause: A kernel is compiled at start-up, and the build failed.
  wording: {'\b(?:nvcc|ninja|gcc|g\+\+|ptxas|cmake|hipcc|cuda_home|ld: )|compil(?:er|ation) (?:failed|terminated|error)|building extension|\.h: no such': 5.5}
  frame: {'cpp_extension|/jit/|runtime/build': 3.5}
  fixes:
    - {summary: 'Install a C++ compiler, Python''s headers (build-essential, python3-dev) and the CUDA toolkit that matches torch, set CUDA_HOME, and clear the kernel caches in ~/.cache and ~/.triton.', kind: package, safety: manual}
    - summary: Upgrade {{ engine_name }} with its prebuilt kernels, or use its Docker image.
      kind: package
      safety: risky
      command: '{{ upgrade }}'

- code: driver-suspected
  family: device
  cause: The engine seems unable to see or initialize the GPU.
  wording:
    'no gpus found|cuda initialization': 2
    'driver|nvml|nvidia-smi|no (?:\w+.capable |cuda |hip |supported )?(?:gpus?|devices?|accelerator)|device (?:type|count|ordinal|string)|cudaGetDeviceCount|cuInit|visible_devices': 5
    '(?:cuda|gpu|hip|rocm|device)\S* (?:is |are )?(?:not available|unavailable|busy|not found)|not compiled with|\bplatform\b|cuda unknown error|status_not_initialized|from the .cpu. backend|ecc error|\bxid\b': 4
  frame: {':(?:_lazy_init|_cuda_init|set_device|get_device_\w+|mem_get_info)$|nvml|platforms/': 3}
  fixes:
    - {summary: 'Check that nvidia-smi (or rocm-smi) works where the engine runs. Start containers with --gpus all, and check CUDA_VISIBLE_DEVICES.', kind: hardware, safety: manual, command: nvidia-smi}
    - summary: Upgrade the GPU driver and reboot, or install the build of {{ engine_name }} and torch that matches this driver's CUDA version or this hardware.
      kind: hardware
      safety: manual

- code: gpu-generation-suspected
  family: device
  cause: A kernel seems not to be built for this generation of GPU.
  wording:
    'capabilit|\bsm.?\d{2,3}[af]?\b|kernel image|no kernel named|\bptx\b|ampere|hopper|blackwell|turing|volta|\bgfx\d|(?:cuda|gpu) arch|invalid device function|this (?:gpu|device|hardware)|current (?:gpu|device|platform)': 5.5
    'out of resource|shared memory.{0,40}limit|status_not_supported|arch_mismatch|tensile|hipError|hip error|vk::': 4.5
  report: {'RTX ?(?:20|50|PRO )|\b(?:[VP]100|T4|P40|GB10|MI\d+X?)\b|Radeon|ROCm': 1}
  fixes:
    - summary: Upgrade {{ engine_name }} to a build for this GPU and its CUDA or ROCm version, or build it from source for this architecture ({{ "CMAKE_CUDA_ARCHITECTURES" if engine in ("llama.cpp", "ollama") else "TORCH_CUDA_ARCH_LIST" }}).
      kind: package
      safety: risky
    - {summary: 'Avoid the kernel with another attention backend (--attention-backend), --dtype float16 or another quantization, or use a newer GPU (Ampere or later).', kind: args, safety: tradeoff, engines: [vllm, sglang]}

- code: cpu-suspected
  family: device
  cause: The binary seems to use instructions that this CPU lacks.
  wording: {'illegal instruction(?! was)|sigill|\bavx|0xc000001d|(?:code|status)\W{1,3}(?:-4|132)\b': 6.5}
  fixes:
    - {summary: 'Build the engine from source on this machine, for its instruction set (AVX2, AVX-512). In a virtual machine, pass the host''s CPU flags through.', kind: package, safety: manual, command: 'lscpu | grep -i avx'}
    - *upgrade

- code: attention-backend-suspected
  family: device
  cause: The chosen attention backend seems not to support this GPU, dtype or head size.
  wording: {'attention.?backend|flash.?att|flash.?infer|xformers|flash.?mla|\bfa[234]\b|fmha|head.?(?:size|dim)\w* .{0,30}support|dispatch head|pagedkv': 4}
  frame: {'flash_attn|flashinfer/|xformers/|attention/(?:backends|selector|ops)|layers/attention': 2.5}
  fixes:
    - {summary: 'Choose another attention backend: --attention-backend TRITON_ATTN or FLASH_ATTN (VLLM_ATTENTION_BACKEND in older releases).', kind: args, safety: tradeoff, engines: [vllm]}
    - {summary: 'Choose another attention backend: --attention-backend triton.', kind: args, safety: tradeoff, engines: [sglang], args: {--attention-backend: triton}}
    - {summary: 'Use a GPU that has flash attention (Ampere or later), or turn it off with USE_FLASH_ATTENTION=false.', kind: hardware, safety: manual, engines: [tgi]}
    - *upgrade

- code: nccl-suspected
  family: distributed
  cause: The GPUs' processes could not set up communication with one another.
  type: {'DistBackend|Nccl': 6}
  wording: {'[nr]ccl|all.?reduce|peer.(?:access|to.peer)|\bp2p\b|/dev/shm|nvshmem|\bibv_|infiniband|rdma|bus error|sigbus|cuda.?ipc': 5.5}
  frame: {'pynccl|custom_all_reduce|device_communicators|symm_mem|shared_memory': 3.5}
  fixes: &nccl
    - summary: Turn peer-to-peer transfers off with NCCL_P2P_DISABLE=1 and --disable-custom-all-reduce, at some cost in speed. Across machines, set NCCL_SOCKET_IFNAME, and try NCCL_IB_DISABLE=1.
      kind: env
      safety: tradeoff
      command: export NCCL_P2P_DISABLE=1
      env: {NCCL_P2P_DISABLE: '1'}
    - {summary: 'In a container, give it shared memory (--ipc=host or --shm-size 16g). NCCL_DEBUG=INFO names the step that fails.', kind: other, safety: manual}

- code: rendezvous-suspected
  family: distributed
  cause: The engine's processes could not reach one another, or did not answer in time.
  type: {'DistNetwork|DistStore|ZMQ': 6, 'Timeout': 2}
  wording: {'gloo|tcpstore|rendezvous|socket|\bports?\b|(?<!bad )address|\bzmq|process group|handshake|master_addr|tcp://|\bbind\b|barrier': 4.5, 'timed? ?out|connect': 1.5}
  frame: {'torch/distributed|zmq/|parallel_state|init_distributed': 3}
  fixes: &rendezvous
    - summary: Name the address and interface that all ranks can reach ({{ "--dist-init-addr" if engine == "sglang" else "VLLM_HOST_IP" }}, GLOO_SOCKET_IFNAME, NCCL_SOCKET_IFNAME), and open the firewall between nodes.
      kind: env
      safety: manual
    - {summary: 'End the processes left from an earlier run or choose another --port, and raise the start-up timeout if loading is merely slow.', kind: other, safety: manual}

- code: ray-suspected
  family: distributed
  cause: Ray could not start or place the engine's workers.
  wording: {'\bray(?:let)?\b|placement.group|\bgcs\b|\bactor\b': 4.5}
  frame: {'^ray/': 1.5}
  fixes: &ray
    - {summary: 'On one machine, leave Ray out with --distributed-executor-backend mp.', kind: args, safety: safe, engines: [vllm], args: {--distributed-executor-backend: mp}}
    - {summary: 'Restart the cluster (ray stop) with the same Ray version and the right VLLM_HOST_IP on each node, and check its free GPUs with ray status.', kind: other, safety: manual}

- code: process-start-suspected
  family: distributed
  cause: The engine could not start its worker processes.
  wording: {'\bspawn\b|\bfork(?:ed)?\b|bootstrapping|daemonic|can.?(?:no|.)t pickle|start new thread|pthread_create|too many open files|temporarily unavailable': 5}
  fixes:
    - {summary: 'Start workers with VLLM_WORKER_MULTIPROC_METHOD=spawn, and put the script''s code under if __name__ == "__main__".', kind: env, safety: safe, env: {VLLM_WORKER_MULTIPROC_METHOD: spawn}}
    - {summary: 'Raise the limits on processes and open files (ulimit -u, ulimit -n, a container''s --pids-limit).', kind: other, safety: manual}

- code: download-suspected
  family: access
  cause: The model could not be fetched, because of the network, its name, or a missing token.
  type: {'HTTP|SSL|Proxy|Connect(?:ion)?Error|MaxRetry|URLError|gaierror|Repo|EntryNotFound|Offline|HFValidation': 4}
  wording: {'huggingface\.co|modelscope|download|\bproxy|certificate|name resolution|\b(?:40[134]|429)\b|unauthorized|gated|repo(?:sitory|.id)|offline|\bs3\b|manifest': 4.5}
  frame: {'huggingface_hub/|requests/|urllib|httpx/|modelscope/|utils/hub': 3.5}
  fixes: &download
    - {summary: 'Check the model''s name or path, and set HF_TOKEN for a gated or private model. Behind a firewall, set HTTPS_PROXY or an HF_ENDPOINT mirror.', kind: env, safety: manual}
    - {summary: 'Download the model in advance and serve the local path (mounted, in a container) with HF_HUB_OFFLINE=1.', kind: checkpoint, safety: manual, command: hf download REPO_ID --local-dir MODEL_DIR}

- code: path-suspected
  family: access
  cause: A path does not exist where the engine runs, or the engine may not use it.
  type: {'Permission|FileNotFound|NotADirectory|IsADirectory': 4.5, '^OSError': 1}
  wording: {'permission|denied|read-only|not permitted|no space left|quota': 5, 'no such file|(?:file|path|directory|folder)\b.{0,200}(?:not (?:exist|found))|failed to open|not a (?:local )?(?:directory|folder)': 3}
  fixes:
    - {summary: 'Give an absolute path that exists where the engine runs. In a container, mount the folder as a volume and use the path inside the container.', kind: other, safety: manual}
    - {summary: 'Give the engine''s user permission (chown, chmod) and free space there, or point HOME, HF_HOME and XDG_CACHE_HOME at a writable folder.', kind: other, safety: manual}

- code: flags-suspected
  family: arguments
  cause: An option seems to be unknown to this version, to have a wrong value, or to conflict with another.
  wording:
    '\bargument -|unrecognized arg|invalid (?:choice|argument:|value|option)|unknown (?:argument|option|flag)|Args\W.{0,40}(?:keyword|attribute)|Namespace. object': 5.5
    '(?<![\w-])--[a-z]+[\w-]+': 2.5
    '(?:not (?:yet |currently )?(?:supported|compatible|allowed)|incompatible|cannot be (?:used|enabled|set)) (?:\w+ )?(?:with|when|together)|mutually exclusive|at the same time|(?:please|must) (?:set|use|specify|disable|enable|be set)|do not set|is required (?:when|for|to)|deprecated|has been removed': 3
    'assert\w* failed: (?:must|do not) set': 2
    'specul|\bdraft|\blora|prefix.cach|chunked.prefill|max.num.\w+|\w.parser|(?:block|page).size|\btask\b|\brunner\b|VLLM_[A-Z]|enable_\w+': 2
  frame: {'arg_utils|server_args|argparse|cli_args|config/(?:vllm|scheduler|speculative|cache|lora|compilation)': 2.5}
  fixes:
    - summary: Remove or correct {{ flags | join(", ") or "the option that the error names" }}. The engine's --help lists what this version takes.
      kind: args
      safety: manual
    - *upgrade

- code: compilation-suspected
  family: engine-bug
  cause: The engine failed while compiling the model or capturing CUDA graphs, which is an optimization that it can do without.
  type: {'Dynamo|Inductor|BackendCompiler|^Unsupported$|CompilationError': 4.5}
  wording: {'cuda.?graph|torch\.compile|dynamo|inductor|graph (?:break|capture)|stream is capturing|during capture|fake.?tensor': 4}
  frame: {'_dynamo/(?!eval_frame)|_inductor/|compilation/|graph_runner|:capture\w*': 2.5}
  fixes:
    - summary: Skip that step with {{ flag("eager") }}, at some cost in speed, and clear the compile cache.
      kind: args
      safety: tradeoff
      engines: [vllm, sglang]
      args: {'{{ flag("eager") }}': true}
    - *upgrade

- code: defect-suspected
  family: engine-bug
  cause: The engine failed in a way that no check of its own foresaw. That is most often a defect of this version, with this model or this combination of options.
  type: {'Attribute|TypeError|NameError|UnboundLocal|IndexError|ZeroDivision': 2.2, 'Assertion|KeyError|NotImplemented': 1.5, '^': 0.3}
  wording:
    '(?:Method|Runner|Worker|Proposer|Backend|Impl|Scheduler)(?:. object has no attribute|\.\w+\(\) (?:got|missing|takes))': 3.5
    'NoneType|is not defined|referenced before|not associated with a value|values to unpack|out of range|has no attribute': 1
    'illegal memory access|segmentation fault|sigsegv|ggml_(?:assert|abort)|device-side assert|panic|core dumped|sigabrt|misaligned|same device|cuda error|what\(\)|assertion .{0,200}failed': 3.2
    'invalid for input of size|cannot be multiplied|must match the size|cannot be broadcast|sizes of tensors must|tensor size must': 2
  frame: {'(?:vllm|sglang|text_generation_server|tensorrt_llm)/': 0.8, ':(?:forward\w*|_dummy_run)$': 1}
  fixes:
    - summary: Upgrade {{ engine_name }} to the latest release or a nightly build. If the failure began with an upgrade, downgrade to the version that worked.
      kind: package
      safety: risky
      command: '{{ upgrade }}'
    - summary: Turn optional features off one at a time, such as CUDA graphs ({{ flag("eager") }}), speculative decoding, pipeline parallelism and a quantized KV cache.
      kind: args
      safety: tradeoff
      engines: [vllm, sglang]
    - {summary: 'Turn optional features off one at a time, such as flash attention, a quantized KV cache and GPU offload, and try a GGUF from another source.', kind: args, safety: tradeoff, engines: [llama.cpp, ollama]}

- code: hang-between-gpus
  family: distributed
  hang: true
  cause: The start stops without an error where the GPUs' processes first talk to one another. Broken peer-to-peer transfers are the usual reason.
  wording: {'nccl|p2p|all.?reduce|init torch distributed|shared memory broadcast': 5}
  report: {'(?:tensor.parallel.size|\btp(?:.size)?|num.shard)\W{1,3}(?:[2-9]|1\d)|TP[1-9]|multi\w*.gpus?|(?:two|[2-8]x?) gpus': 3}
  fixes: *nccl

- code: hang-between-nodes
  family: distributed
  hang: true
  cause: The start stops without an error while the ranks look for one another.
  wording: {'gloo|waiting for .{0,40}(?:engine|rank|node|worker)|distributed_init_method|tcpstore': 4}
  report: {'nnodes\W+[2-9]|multi.?node|(?:two|[2-9]) (?:nodes|machines)': 5.5}
  fixes: *rendezvous

- code: hang-in-ray
  family: distributed
  hang: true
  cause: The start stops without an error while Ray starts or places the workers.
  wording: {'ray (?:instance|cluster)|placement group': 8.5}
  fixes: *ray

- code: hang-in-download
  family: access
  hang: true
  cause: The start stops without an error where the weights are downloaded, or where it waits for another download's lock.
  wording: {'using model weights format|downloading|fetching \d+ files|\.lock\b': 6}
  fixes: *download

- code: hang-in-loading
  family: memory
  hang: true
  cause: The start stops without an error while the weights are read. The host may be swapping, or the storage may be slow.
  wording: {'checkpoint shards|starting to load model|load weight begin|load_tensors|loading weights': 4}
  fixes:
    - {summary: 'Check the free host memory (RAM) and the container''s memory limit while it loads.', kind: hardware, safety: manual, command: free -h}
    - {summary: 'Copy the model from network storage to a local disk.', kind: checkpoint, safety: manual}

- code: hang-in-compilation
  family: engine-bug
  hang: true
  cause: The start stops without an error while kernels compile or CUDA graphs are captured. The first start can take many minutes there.
  wording: {'captur\w+ (?:the model|cuda.?graph|batches)|torch\.compile|dynamo|\bjit\b|compiling|autotun': 6}
  fixes:
    - summary: Skip that step with {{ flag("eager") }}, at some cost in speed, and delete stale locks in the kernel caches under ~/.cache.
      kind: args
      safety: tradeoff
      engines: [vllm, sglang]
      args: {'{{ flag("eager") }}': true}
    - *upgrade
