# The optional features of a launch, with what it costs to go without each. When a report gives no
# other sign, they are suspected in this order.
#   options  a pattern for the flags and variables that belong to it; they are removed together
#   words    how an error message or a file's name refers to it
#   told     further ways in which a reporter names it
#   keep     values with which the option turns nothing on
#   switch   its flag, where the release tables do not show it to be the feature's own switch
# The conditions that lead into each module are derived from the source: tools/engines/switches.

- name: speculative decoding
  options: '--spec(?:ulative)?-.*|--num-speculative-tokens|--(?:model-)?draft.*|--hf-repo-draft|-(?:md|hfd|ngld|sc)'
  words: 'specul|spec.?dec|\bdraft|eagle|\bmtp\b|_mtp|mtp_|nextn|dflash|dspark|medusa|\bn-?gram'
  switch: {llama.cpp: --model-draft}
  cost: Generation is slower, with the same output.

- name: the KV connector
  options: '--kv-(?:transfer-config|offloading-\w+).*|--enable-lmcache'
  words: 'kv.?(?:connector|transfer|offload)|offload\w*connector|lmcache|nixl|mooncake'
  cost: The KV cache is no longer offloaded or shared with other instances.

- name: prefill-decode disaggregation
  options: '--disaggregation-.*'
  words: 'disagg|mooncake|nixl|\bPD\b'
  keep: 'null'
  cost: One server then does both prefill and decode.

- name: the hierarchical cache
  options: '--enable-hierarchical-cache|--hicache-.*'
  words: 'hierarchical.cache|hi.?cache|hi.?radix|host.?(?:pool|cache)|pool_host|mem_cache.storage|hf3fs'
  told: 'mooncake|\bL[23] (?:cache|storage)'
  cost: Fewer prefixes stay cached.

- name: the split mode
  options: '--split-mode|-sm'
  words: 'split.mode|backend.meta|meta.backend|split.(?:state|axis|buffer)|ggml_backend_buft_is_cuda_split'
  told: 'tensor.parallel|(?:tensor|row).split(?!\W+\d)'
  keep: 'layer|none'
  switch: {llama.cpp: --split-mode}
  cost: The GPUs then take whole layers, which can be slower.

- name: RPC
  options: '--rpc'
  words: '\brpc\b|ggml.rpc'
  switch: {llama.cpp: --rpc}
  cost: The model must then fit this machine.

- name: the quantized KV cache
  options: '--kv-cache-dtype|--calculate-kv-scales|--cache-type-[kv]|-ct[kv]'
  words: 'kv.?(?:cache.?)?(?:d|data.?)?type|(?:fp8|fp4|quantized|int8)\w* (?:kv|[kv] cache)|kv.?cache.{0,20}(?:fp8|fp4|quant)|cache quantization|turboquant|fp8_ds_mla|fattn'
  told: '\bq[458]_[01]\W+(?:kv|[kv] cache|cache)|kv\W+(?:quant|q[458]_|fp8)|cache.type'
  keep: 'auto|b?f16|bfloat16|f32'
  switch: {llama.cpp: --cache-type-k, vllm: --kv-cache-dtype, sglang: --kv-cache-dtype}
  cost: The cache then holds about half as many tokens.

- name: context parallelism
  options: '--(?:decode|prefill)-context-parallel-size|-[dp]cp|--(?:dcp|attn-cp)-size|--enable-\w*-?prefill-c(?:ontext-parallel|p)'
  words: 'context.parallel|\b[dp]?cp\b|[dp]cp_'
  keep: '1'
  cost: Each GPU holds more of a long sequence's KV cache.

- name: batch overlap
  options: '--enable-(?:two|single)-batch-overlap|--enable-dbo|--dbo-.*'
  words: 'batch.overlap|\b[tds]bo\b|micro.?batch|ubatching'
  cost: Throughput drops somewhat.

- name: expert load balancing
  options: '--enable-eplb|--eplb-.*|--(?:ep-)?num-redundant-experts'
  words: 'eplb|redundant.experts|load.balanc'
  cost: The experts' load is spread less evenly.

- name: LoRA
  options: '--enable-lora|--lora(?:-.*)?|--max-(?:cpu-)?loras?(?:-.*)?|--fully-sharded-loras'
  words: '(?<![a-z])lora(?!_rank)|punica'
  cost: The adapters are not served unless you merge them into the base model.

- name: CPU offload
  options: '--cpu-offload-.*|--offload-(?:backend|group-size|num-in-group|prefetch-step|params|mode)'
  words: '(?:cpu|weight).offload|offloader'
  keep: '0'
  cost: All weights must then fit the GPUs.

- name: the all-to-all backend
  options: '--(?:all2all|moe-a2a)-backend|--deepep-.*|VLLM_ALL2ALL_BACKEND'
  words: 'deep.?ep|all.?(?:2|to).?all|\ba2a|\bmori\b'
  keep: 'none'
  cost: The default exchange between experts is slower.

- name: the chosen attention backend
  options: '--(?:(?:prefill|decode)-)?attention-backend|--attention-config.*|VLLM_ATTENTION_BACKEND'
  words: 'attention.backend|selected backend'
  keep: 'auto'
  cost: The engine then picks the backend, which may be slower.

- name: the chosen kernel backend
  options: '--(?:moe(?:-runner)?|linear|fp[48]-gemm|mamba|linear-attn\S*|[dn]sa-\w+|gdn-\w+)-backend|VLLM_USE_FLASHINFER_MOE_\w+|VLLM_NVFP4_GEMM_BACKEND'
  words: '(?:moe|linear|gemm).(?:runner.)?backend'
  told: 'moe.runner'
  keep: 'auto'
  cost: The engine then picks the kernel, which may be slower.

- name: AITER
  options: 'VLLM_ROCM_USE_AITER\w*|SGLANG_USE_AITER'
  words: '\baiter'
  cost: The other ROCm kernels are slower.

- name: data-parallel attention
  options: '--enable-dp-(?:attention|lm-head)'
  words: 'dp.attention|dp.attn'
  cost: The KV cache is duplicated across the GPUs.

- name: pipeline parallelism
  options: '--pipeline-parallel-size|-pp|--pp(?:-size)?'
  words: 'pipeline.parallel|\bpp\b|\bpp_|PPMissing|intermediate.?tensors'
  keep: '1'
  cost: The model must then be split by tensor parallelism alone.

- name: expert parallelism
  options: '--enable-expert-parallel|-ep|--ep(?:-size)?|--expert-parallel-size'
  words: 'expert.parallel|\bep\b|\bep_|expert_map'
  keep: '1'
  cost: The experts are then split by tensor parallelism, which can be slower.

- name: torch.compile
  options: '--enable-torch-compile|--torch-compile-max-bs'
  words: 'torch.compile|dynamo|inductor|compiling'
  cost: Decoding at small batch sizes is slower.

- name: the compilation settings
  options: '--compilation-config.*|-cc(?:\..*)?|-O\d?(?:\..*)?'
  words: 'compilation.config|cudagraph.mode|CUDAGraphMode'
  cost: The engine's default optimizations apply.

- name: sleep mode
  options: '--enable-(?:sleep-mode|memory-saver|cumem-allocator)'
  words: 'sleep.mode|memory.saver|cumem'
  told: 'wake.?up'
  cost: The server can no longer release its GPU memory on request.

- name: the weight loader
  options: '--load-format|--model-loader-extra-config|--safetensors-load-strategy'
  words: 'load.format'
  told: 'fastsafetensors|instanttensor|run.?ai|tensorizer|sharded.state'
  keep: 'auto|safetensors'
  switch: {vllm: --load-format, sglang: --load-format}
  cost: The default loader may be slower.

- name: the forced quantization method
  options: '--quantization|-q'
  words: 'quantization method'
  cost: The checkpoint's own method applies; an unquantized one needs its full size in memory.

- name: deterministic inference
  options: '--enable-deterministic-inference|VLLM_BATCH_INVARIANT'
  words: 'deterministic|batch.invarian'
  cost: Results may vary with the batch.

- name: flash attention
  options: '--flash-attn|-fa|OLLAMA_FLASH_ATTENTION'
  words: 'fattn|flash.?att'
  keep: 'off|0|false'
  instead: [--flash-attn, 'off']
  cost: Long contexts are slower and need more memory.

- name: the multimodal projector
  options: '--mmproj|-mm'
  words: 'mmproj|mtmd|\bclip[_.]'
  cost: The model takes text only.

- name: tensor placement overrides
  options: '--override-tensor|-ot|--(?:n-)?cpu-moe|-n?cmoe'
  words: 'override.tensor|buffer type override'
  told: 'cpu.moe|experts? (?:\w+ )?(?:on|to) (?:the )?cpu'
  cost: More of the weights go to the GPU.

- name: prefix caching
  options: '--enable-prefix-caching|--mamba-(?:cache-mode|scheduler-strategy|radix-cache-strategy)'
  words: 'prefix.cach|radix.cache|mamba.cache.mode'
  instead: [--no-enable-prefix-caching]
  cost: Shared prompt prefixes are computed again.

- name: asynchronous scheduling
  options: '--async-scheduling'
  words: 'async\w*.schedul'
  instead: [--no-async-scheduling]
  cost: Throughput drops somewhat.

- name: chunked prefill
  options: '--enable-chunked-prefill'
  words: 'chunked.prefill'
  instead: [--no-enable-chunked-prefill]
  cost: A whole prompt must fit one batch.

- name: the tool call parser
  options: '--tool-call-parser|--enable-auto-tool-choice|--tool-parser-plugin'
  words: 'tool.(?:call.)?parser|function_call/'
  cost: Tool calls arrive as plain text, unless another parser fits the model.

- name: the reasoning parser
  options: '--reasoning-parser.*|--enable-reasoning'
  words: 'reasoning.?(?:parser|config)'
  cost: The reasoning stays in the reply's content.
