# What to make of a report that tells its trouble in words. The first entry that fits is the answer.
#   says      a case-insensitive pattern for the reporter's own sentences
#   trouble   in place of `says`: garbage, hang or failure, as tools/logs/trouble.py reads them
#   when      a Jinja condition. option("--a", "-b") is the value of a flag or variable, "" for a
#             switch and none if absent; says(pattern) searches the sentences, logged(pattern) all,
#             and about(pattern) all but what is said to work. matching/circumstances.py has more
#   features  names from features.yaml, the likeliest first. Going without them comes before `fixes`,
#             and the first suspect is `feature` in the texts
#   suspects  also other features and components.yaml count. The entry then fits only if the reporter
#             has `blamed` one, or if one is `particular` to this launch. With `any`, they follow `fixes`
#   decided   false if the report cannot tell the causes apart; the status is then `unknown`
#   ask       the one thing that would decide it, with the command that gets it

- code: float16-overflow
  title: Garbage from a model that overflows in float16
  family: quantization
  trouble: garbage
  when: >-
    option("--dtype") in ("float16", "half") and
    (says("!{6}|exclamation|NaN|bfloat16|bf16") or not logged("awq|gptq"))
  cause: >-
    The model runs in float16, whose range is too small for most models that were trained in
    bfloat16. The activations overflow to NaN, and NaN logits select token 0, which is often "!".
  fixes:
    - {summary: 'Run it with --dtype bfloat16.', kind: args, safety: tradeoff, args: {--dtype: bfloat16}, gives_up: dtype, when: 'not logged("\\b(?:V100|T4|P40|P100|RTX ?20\\d\\d)\\b")'}
    - {summary: 'On a GPU without bfloat16, run it with --dtype float32, which doubles the memory.', kind: args, safety: tradeoff, args: {--dtype: float32}, gives_up: dtype}

- code: weights-skipped
  title: Garbage after the loader has skipped tensors
  family: checkpoint-mismatch
  trouble: garbage
  when: logged("not found in params_dict|skip(?:ping)? loading|weights (?:are|were) not initialized|unexpected (?:weight|key)|silently (?:drop|skip|ignor)")
  suspects: any
  cause: >-
    The loader found no place for some of the checkpoint's tensors and left them out, so the model runs
    with missing weights or scales. This release does not map the checkpoint's names or its quantized layers.
  fixes:
    - {summary: 'Serve the unquantized checkpoint, or one in another quantization format that leaves those layers unquantized.', kind: other-model, safety: manual}
    - {summary: 'Make the ignore list in config.json''s quantization_config agree with the layers that are stored unquantized, under the names in the warnings.', kind: config, safety: manual}
  ask: &deep Send the output of `doctor check --deep -- COMMAND` on the machine that has the model. It tells a damaged checkpoint from a fault of the engine.

- code: adapter-ignored
  title: A LoRA adapter has no effect
  family: checkpoint-mismatch
  says: '(?:identical|same|equal)\w* (?:\w+ ){0,3}(?:to|as) (?:the |that of the )?base|(?:no|n''t have any|not have any) effect|(?:pure|serves the|only the) base (?:model|weights)|base.model output|not (?:being )?applied|silently (?:ignored|fails)|(?:not|n''t) change (?:the )?(?:output|generation)'
  when: says("\\blora|adapter")
  cause: >-
    The adapter is loaded and matches no layer, so the base model answers. Its tensor names are not
    those of the served model class{% if logged("lora.target.modules") %}, or --lora-target-modules leaves its layers out{% endif %}.
  fixes:
    - {summary: 'Remove --lora-target-modules, or list the layers that the adapter was trained on.', kind: args, safety: manual, engines: [vllm, sglang], when: 'logged("lora.target.modules")'}
    - {summary: 'Rename the adapter''s tensors to the served model''s layer names. An adapter that was trained on the text part of a multimodal model lacks the prefix language_model.', kind: checkpoint, safety: manual}
    - {summary: 'Merge the adapter into its base model and serve the result.', kind: checkpoint, safety: manual}
    - {summary: 'Name the adapter as the model in each request.', kind: other, safety: manual, engines: [vllm, sglang]}
  ask: Send the output of `doctor check -- COMMAND`, which compares the adapter's tensors with the model's layers.

- code: images-ignored
  title: The model does not see images
  family: tokenizer
  says: '(?:ignores?|ignoring|drops?|(?:not|n''t|cannot) see|answered without) (?:the |any |my )?images?|(?:images?|vision) (?:input )?(?:is |are )?(?:silently )?(?:ignored|dropped)'
  cause: The image does not reach the model, because its processor was not loaded or the prompt has no place for it.
  fixes:
    - {summary: 'Pass the projector that was published with this GGUF, by --mmproj.', kind: args, safety: manual, engines: [llama.cpp]}
    - {summary: 'Install a version of transformers that has this model''s processor, and copy the original''s preprocessor_config.json if the checkpoint lacks it.', kind: package, safety: manual, engines: [vllm, sglang]}
    - {summary: 'Use the model''s own chat template, which writes the image''s placeholder.', kind: args, safety: manual}
  ask: Send the number of prompt tokens of one request with and without its image.

- code: feature-corrupts-output
  title: Garbage from a launch with a feature that is known to cause it
  family: engine-bug
  trouble: garbage
  suspects: particular
  features:
    - the quantized KV cache
    - speculative decoding
    - the split mode
    - RPC
    - the KV connector
    - the hierarchical cache
    - prefill-decode disaggregation
    - context parallelism
    - the chosen kernel backend
    - AITER
    - the chosen attention backend
    - flash attention
    - the all-to-all backend
    - expert load balancing
    - LoRA
    - CPU offload
    - sleep mode
    - torch.compile
    - pipeline parallelism
    - expert parallelism
    - the forced quantization method
    - prefix caching
  cause: >-
    The model loads and computes wrong values. In this launch, {{ feature }} is the likeliest to
    cause that.{{ then }}
  ask: Send the reply to the same prompt at temperature 0 with and without the first change above.

- code: output-corrupt
  title: Garbage with no suspect in the command
  family: engine-bug
  trouble: garbage
  suspects: any
  decided: false
  cause: >-
    The model loads and computes wrong values. Either a GPU kernel is wrong for this model, or the
    checkpoint is damaged or was quantized or converted badly.
  fixes:
    - {summary: 'Rule out graph capture and compilation with {{ flag("eager") }}. Decoding is slower.', kind: args, safety: tradeoff, engines: [vllm, sglang], args: {'{{ flag("eager") }}': true}}
    - {summary: 'Rule out the attention kernel with --flash-attn off, and then the GPU backend with --device none.', kind: args, safety: tradeoff, engines: [llama.cpp], args: {--flash-attn: 'off'}}
    - {summary: 'Serve the unquantized checkpoint, or a quantization from another publisher.', kind: other-model, safety: manual}
  ask: *deep

- code: schema-not-followed
  title: Structured output is invalid or does not end
  family: engine-bug
  says: 'white.?space|(?:trailing|endless|infinite) (?:space|newline)|(?:invalid|malformed|broken) json|(?:ignor|violat)\w+ (?:the )?(?:schema|grammar)|not (?:enforced|followed)|until (?:it \w+ )?max_tokens'
  when: engine in ("vllm", "sglang") and says("json.schema|structured.output|response_format|guided.(?:json|decod)|grammar")
  features: [speculative decoding]
  cause: The grammar that enforces the schema falls out of step with {{ feature }}, which proposes several tokens at once.
  fixes:
    - {summary: 'Forbid free white space in the grammar with --structured-outputs-config ''{"backend":"xgrammar","disable_any_whitespace":true}''.', kind: args, safety: manual, engines: [vllm], when: 'says("space|newline|max_tokens")'}
    - {summary: 'Forbid free white space in the grammar with --constrained-json-disable-any-whitespace.', kind: args, safety: manual, engines: [sglang], when: 'says("space|newline|max_tokens")'}
    - {summary: 'Enforce the schema with another library: --structured-outputs-config ''{"backend":"guidance"}''.', kind: args, safety: manual, engines: [vllm]}
    - {summary: 'Enforce the schema with another library: --grammar-backend llguidance.', kind: args, safety: manual, engines: [sglang]}

- code: turn-never-ends
  title: A reply that does not stop
  family: tokenizer
  says: >-
    never (?:stops?|ends?|finishes) (?:generat|talk|writ|its|the (?:turn|repl|answer))|(?:it|model|generation|reply|answer|output)s? never (?:stops?|ends?)|(?:not|n't) stop(?: generat| at| on|\W*$|[.,:])|(?:keeps?|continues?) (?:on )?(?:generating|talking|writing)|(?:until|hits?|reach\w+) (?:it \w+ )?(?:the )?(?:max_?.?(?:new_)?tokens|token limit)|(?:endless|infinite)(?:ly)? (?:generat|output)|(?:ignores?|misses) (?:the )?(?:eos|stop token)|talks? to itself
  when: not says("repeat|repetit|loop") or says("eos|<\\|\\w+\\|>|end_of_turn|stop.token")
  cause: >-
    The token with which the model ends its turn is not among the engine's stop tokens, or the prompt
    is not in the chat format that the model was trained on.
  fixes:
    - summary: >-
        Add the id of the turn's end token to eos_token_id in generation_config.json, and make it the
        eos_token in tokenizer_config.json. Until then, send it as stop_token_ids with each request.
      kind: config
      safety: manual
      engines: [vllm, sglang, tgi, tensorrt-llm]
    - summary: >-
        Make the turn's end token the GGUF's stop token, with --override-kv
        tokenizer.ggml.eos_token_id=int:ID, or correct eos_token in the source model and convert it again.
      kind: args
      safety: manual
      engines: [llama.cpp]
    - {summary: 'Add the end token to the Modelfile as a stop token: PARAMETER stop TOKEN.', kind: config, safety: manual, engines: [ollama]}
    - {summary: 'Use /v1/chat/completions with the chat template that the model was trained on. A base model has no turns to end.', kind: other, safety: manual}
  ask: Send the output of `doctor check -- COMMAND`, which compares the template's end token with the stop tokens.

- code: tool-calls-as-text
  title: Tool calls stay text, and no parser is set
  family: arguments
  says: &tools 'tool.?calls?\W.{0,100}(?:as (?:plain |raw )?text|in(?:side|to)? (?:the )?\W?content|(?:not|never|n''t) (?:being |get |gets )?(?:parsed|recogni[sz]ed|detected)|(?:is|are|stays?|remains?) (?:always )?(?:empty|null|\[\]))|empty \W?tool_calls|<tool_call>.{0,80}(?:content|text)'
  when: >-
    report.options is not none and ((option("--no-jinja") is not none) if engine == "llama.cpp"
    else (option("--tool-call-parser") is none))
  cause: The server was started without a parser for the model's tool calls, so they stay in the reply's text.
  fixes:
    - {summary: 'Add --enable-auto-tool-choice and --tool-call-parser, with the parser that the model card names.', kind: args, safety: manual, engines: [vllm]}
    - {summary: 'Add --tool-call-parser, with the parser that the model card names.', kind: args, safety: manual, engines: [sglang]}
    - {summary: 'Remove --no-jinja.', kind: args, safety: safe, engines: [llama.cpp], args: {--no-jinja: false}}

- code: tool-parser-unsuited
  title: Tool calls stay text, although a parser is set
  family: arguments
  says: *tools
  when: option("--tool-call-parser")
  cause: The parser {{ option("--tool-call-parser") }} does not recognize the format in which this model writes its tool calls.
  fixes:
    - {summary: 'Set --tool-call-parser to the parser that the model card names, with the chat template that belongs to it.', kind: args, safety: manual}
    - {summary: 'Send the request without streaming, which takes another path through the parser.', kind: other, safety: manual, when: 'says("stream")'}
  ask: Send the output of `doctor check -- COMMAND`, which compares the parser with the template's markers.

- code: reasoning-in-content
  title: The reasoning stays in the reply, and no parser is set
  family: arguments
  says: '(?:</?think>|thinking|reasoning).{0,80}(?:(?:in|into|inside|part of) (?:the )?\W?(?:content|answer|reply)|leak)|reasoning(?:_content)?\W? (?:field )?is (?:always )?(?:null|none|empty)'
  when: engine in ("vllm", "sglang") and report.options is not none and option("--reasoning-parser") is none
  cause: The server was started without a reasoning parser, so the model's thinking stays in the reply's content.
  fixes:
    - {summary: 'Add --reasoning-parser, with the parser that the model card names.', kind: args, safety: manual}

- code: feature-garbles-calls
  title: Tool calls or reasoning are parsed wrongly
  family: engine-bug
  says: '(?:tool.?calls?|reasoning|</?think>|arguments)\W.{0,80}(?:leak|truncat|dropp|malformed|lost|missing|mangl|invalid json|unparsed|swallow)|parser .{0,40}(?:wrong|incorrect|leak|drops|loses)|(?:leaks?|drops?|truncates?|loses|swallows) .{0,40}(?:tool.?call|reasoning)'
  when: engine in ("vllm", "sglang") and logged("(?:tool.call|reasoning).parser")
  cause: The parser for tool calls or reasoning misreads what this model writes{% if says("stream") %}, when it arrives in pieces{% endif %}.
  fixes:
    - {summary: 'Send the request without streaming, which takes another path through the parser.', kind: other, safety: manual, when: 'says("stream")'}
    - {summary: 'Use the --tool-call-parser and --reasoning-parser that the model card names, or another parser of the same model family.', kind: args, safety: manual}
    - {summary: 'Run without speculative decoding, which hands the parser several tokens at once.', kind: args, safety: manual, when: 'about("specul|\\bmtp\\b")'}
  ask: Send the output of `doctor check -- COMMAND`, which compares the parser with the template's markers.

- code: offload-exceeds-host
  title: Killed while weights are offloaded to RAM
  family: memory
  says: &killed '(?:gets?|got|is|was|being|been|just|then|says?|prints?) \W?(?:oom.?)?killed|oom.?kill|exit (?:code|status) (?:137|-9)|sigkill|(?:runs?|ran|running) out of (?:system |host |cpu )(?:memory|ram)|out of ram|(?:consum|exhaust|eat|fill|us)\w+ (?:up )?all (?:the |of the |available )?(?:host|system|cpu)? ?(?:memory|ram)|(?:host|system|machine) (?:\w+ ){0,2}(?:freez|unresponsive|locks up|wedge|hard.hang)|(?:host|system) (?:memory|ram)(?: usage)? (?:\w+ ){0,5}(?:climbs|grows|explodes|spikes|exhaust)|(?:dies|exits|disappears) (?:silently|without (?:an?y? )?(?:error|message|trace))'
  when: option("--cpu-offload-gb") | float > 0
  cause: >-
    {% set ranks = option("--tensor-parallel-size", "-tp", "--tp", "--tp-size") | int(1) %}
    The host runs out of memory, and the kernel kills the engine. --cpu-offload-gb counts for each
    GPU, so this launch pins {{ ranks }} x {{ option("--cpu-offload-gb") }} GiB of RAM.
  fixes:
    - {summary: 'Lower --cpu-offload-gb until that product leaves the host some room, and serve a quantized checkpoint if the rest then does not fit the GPUs.', kind: args, safety: manual}
    - &more-ram {summary: 'Give the machine or the container more RAM.', kind: hardware, safety: manual}
  ask: &dmesg Send the output of `dmesg -T | grep -iE "oom|killed process"`, which shows whether the kernel ended it and how much it held.

- code: host-cache-exceeds-host
  title: Killed while the KV cache is offloaded to RAM
  family: memory
  says: *killed
  features: [the hierarchical cache, the KV connector]
  cause: The host runs out of memory, and the kernel kills the engine. {{ feature | capitalize }} reserves RAM for each GPU.
  fixes: [*more-ram]
  ask: *dmesg

- code: killed-for-memory
  title: Killed with no error
  family: memory
  says: *killed
  when: not says("CUBLAS|illegal (?:memory|address)|assert") and not (says("\\bwindows\\b") and not says("\\bRAM\\b|memory|wsl"))
  cause: The engine needs more RAM than the host or the container has. The kernel then ends it without an error, or the machine freezes.
  fixes:
    - {summary: 'Remove --mlock and --no-mmap, so that the weights can stay on disk.', kind: args, safety: tradeoff, args: {--mlock: false, --no-mmap: false}, when: 'option("--mlock", "--no-mmap") is not none'}
    - {summary: 'Turn off the caches that the server keeps in RAM, with --cache-ram 0 and --ctx-checkpoints 0. Earlier turns are then computed again.', kind: args, safety: tradeoff, engines: [llama.cpp], args: {--cache-ram: '0', --ctx-checkpoints: '0'}, when: 'says("checkpoint|prompt cache|over time|requests|grows")'}
    - {summary: 'Lower --swap-space, which is RAM for each GPU.', kind: args, safety: tradeoff, args: {--swap-space: '0'}, when: 'option("--swap-space") | int > 0'}
    - {summary: 'Lower VLLM_CPU_KVCACHE_SPACE, which is RAM for each rank.', kind: env, safety: manual, when: 'option("VLLM_CPU_KVCACHE_SPACE")'}
    - {summary: 'Limit the parallel kernel builds with MAX_JOBS=2. The first start is slower.', kind: env, safety: tradeoff, env: {MAX_JOBS: '2'}, engines: [vllm, sglang], when: 'about("compil|jit|nvcc|ninja|autotun|flashinfer")'}
    - {summary: 'Lower {{ flag("memory_fraction") }}: on this machine the GPU and the host share one memory.', kind: args, safety: manual, engines: [vllm, sglang], when: 'logged("GB10|DGX Spark|Jetson|Strix Halo|unified memory")'}
    - {summary: 'Raise the container''s memory limit or add RAM, or serve a smaller quantization with a shorter context ({{ flag("context") }}).', kind: hardware, safety: manual}
  ask: *dmesg

- code: gpu-memory-told
  title: A shortage of GPU memory, told in words
  family: memory
  says: '(?:out of|not enough|insufficient|exceeds? (?:the )?(?:available )?) ?(?:vram|gpu memory)|\bOOMs?\b'
  when: report.kind == "failure"
  suspects: any
  cause: The launch needs more GPU memory than is free.{% if feature %} Besides the context and the batch, look at {{ feature }}.{% endif %}
  fixes:
    - {summary: 'Lower --ctx-size or --n-gpu-layers, or make the automatic fit leave more room with a higher --fit-target.', kind: args, safety: manual, engines: [llama.cpp]}
    - {summary: 'Leave more room outside the KV cache with a lower {{ flag("memory_fraction") }}, and lower {{ flag("context") }} and {{ flag("max_seqs") }}.', kind: args, safety: manual, engines: [vllm, sglang]}
  ask: Send the output of `doctor check -- COMMAND`, which adds up what the launch needs.

- code: feature-stalls-compilation
  title: A hang in the compilation that the command asks for
  family: engine-bug
  trouble: hang
  when: says("compil|captur|cuda.?graph|autotun|\\bjit\\b")
  features: [torch.compile, the compilation settings]
  cause: The start stalls where graphs are compiled and captured, which {{ feature }} does again for every batch size.
  fixes:
    - &eager {summary: 'Skip graph capture with {{ flag("eager") }}. Decoding is slower.', kind: args, safety: tradeoff, engines: [vllm, sglang], args: {'{{ flag("eager") }}': true}}
  ask: &stacks >-
    Send where each of its processes waits: `{{ "gdb -p PID -batch -ex 'thread apply all bt'" if
    engine in ("llama.cpp", "ollama") else "py-spy dump --pid PID" }}`.

- &feature-hangs
  code: feature-hangs
  title: A hang in a launch with a feature that is known to cause one
  family: engine-bug
  trouble: hang
  suspects: blamed
  when: not says("nccl|p2p") and "across GPUs" not in feature
  features:
    - speculative decoding
    - the KV connector
    - prefill-decode disaggregation
    - the hierarchical cache
    - the all-to-all backend
    - batch overlap
    - expert load balancing
    - context parallelism
    - the split mode
    - RPC
    - pipeline parallelism
    - data-parallel attention
    - the weight loader
    - torch.compile
    - the chosen kernel backend
    - AITER
    - asynchronous scheduling
  cause: The engine stops without an error. In this launch, {{ feature }} is the likeliest to wait for ever.{{ then }}
  ask: *stacks

- code: hang-in-compilation
  title: A hang while kernels compile or graphs are captured
  family: engine-bug
  trouble: hang
  when: says("compil|captur|cuda.?graph|autotun|\\bjit\\b") and about("compil|captur|graph|autotun|\\bjit\\b")
  cause: The start stalls while kernels compile or CUDA graphs are captured. The first start can take many minutes there.
  fixes:
    - *eager
    - {summary: 'With several GPUs, add --disable-custom-all-reduce, since the capture is the first step that uses it.', kind: args, safety: tradeoff, engines: [vllm, sglang], args: {--disable-custom-all-reduce: true}, when: &several 'option("--tensor-parallel-size", "-tp", "--tp", "--tp-size") | int > 1'}
    - {summary: 'Delete the lock files that an interrupted build left in the kernel caches under ~/.cache.', kind: other, safety: manual}
  ask: *stacks

- code: hang-in-download
  title: A hang in the download
  family: access
  trouble: hang
  when: says("(?:at|while|during|on|in) (?:the )?(?:\\w+ )?download")
  cause: The start stalls in the download of the weights, or waits for another download's lock.
  fixes:
    - {summary: 'Download the model first, and serve the local folder.', kind: checkpoint, safety: manual, command: 'hf download {{ model }} --local-dir ./model'}
    - {summary: 'Use the plain HTTP download with HF_HUB_DISABLE_XET=1.', kind: env, safety: tradeoff, env: {HF_HUB_DISABLE_XET: '1'}}
  ask: *stacks

- code: collective-deadlocks
  title: A hang in NCCL between machines that have connected
  family: distributed
  trouble: hang
  when: says("multi.?node|(?:two|[2-9]).(?:nodes?|machines)|[2-9]\\W?[x×] (?:DGX|GB10)") and about("nccl.{0,60}(?:all.?(?:gather|reduce)|collective|proxy)")
  suspects: any
  cause: One rank waits inside an NCCL collective, and the others wait for it. Some NCCL builds lose operations between machines.
  fixes:
    - {summary: 'Load another NCCL on every node, a newer one or the system''s, in place of the one that pip installed.', kind: package, safety: manual}
  ask: *stacks

- code: hang-between-nodes
  title: A hang while machines connect
  family: distributed
  trouble: hang
  when: >-
    (option("--nnodes") | int > 1 or says("multi.?node|(?:two|[2-9]) (?:nodes|machines)")) and
    report.stage == "start" and not report.worked_in and not says("all.?(?:gather|reduce)|collective|proxy")
  cause: The start stalls while the ranks on different machines look for one another.
  fixes:
    - {summary: 'On every node, set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME to the interface that links the nodes, and open the firewall between them.', kind: env, safety: manual}
    - {summary: 'Rule out InfiniBand with NCCL_IB_DISABLE=1, which is much slower.', kind: env, safety: tradeoff, env: {NCCL_IB_DISABLE: '1'}}
  ask: &nccl-log Send the log of a start with NCCL_DEBUG=INFO in front of the command.

- &between-gpus
  code: hang-between-gpus
  title: A hang while GPUs connect
  family: distributed
  trouble: hang
  when: says("nccl|p2p|one gpu|single gpu|(?:tp|size)\\W{0,3}1\\b") and report.stage == "start" and engine in ("vllm", "sglang")
  cause: The start stalls where the GPUs first exchange data. Broken peer-to-peer transfers are the usual reason.
  fixes:
    - summary: Turn peer-to-peer transfers off with NCCL_P2P_DISABLE=1 and --disable-custom-all-reduce, at some cost in speed.
      kind: env
      safety: tradeoff
      env: {NCCL_P2P_DISABLE: '1'}
      args: {--disable-custom-all-reduce: true}
    - {summary: 'Turn ACS off and put the IOMMU in pass-through mode on the host, which lets those transfers work.', kind: hardware, safety: manual}
  ask: *nccl-log

- {<<: *feature-hangs, suspects: null, when: null}

- {<<: *between-gpus, when: 'several_gpus and engine in ("vllm", "sglang") and report.stage != "serving"', suspects: any}

- {<<: *feature-hangs, suspects: particular, when: null}

- code: gpu-backend-not-loaded
  title: A GPU build of llama.cpp finds no GPU
  family: dependency
  says: &unused '(?:not|n''t|never) (?:\w+ )?(?:use|using|uses|detect\w*|see|finds?|offload\w* to) (?:the |my |any )?gpu|(?:runs?|running) (?:only |entirely )?on (?:the )?cpu (?:only|instead)|only (?:uses?|using) (?:the )?cpu|gpus? (?:is |are )?(?:not|never) (?:used|detected|found)|no (?:gpus?|devices?) (?:is |are )?(?:detected|found|listed)|(?:falls? back|defaults) to (?:using )?(?:the )?cpu'
  when: engine == "llama.cpp" and backend not in (none, "cpu", "metal") and about("pre.?built|bin-(?:win|ubuntu)|\\.zip|\\.exe|windows|list-devices")
  cause: >-
    The build's GPU backend is a library that llama.cpp skips without a word when the vendor's runtime
    libraries are missing or of another version. It then lists no GPU, and runs on the CPU.
  fixes:
    - {summary: 'Install the ROCm version that the build names, and put its libraries (hipblas, rocblas, amdhip64) on the library path, or copy those DLLs next to the program.', kind: package, safety: manual, when: 'backend == "hip"'}
    - {summary: 'Install the runtime of the version that the build names (for CUDA on Windows, unpack the release''s cudart archive next to the program), and a driver that supports it.', kind: package, safety: manual, when: 'backend != "hip"'}
    - {summary: 'Use the Vulkan build, which needs only the GPU driver.', kind: package, safety: manual, when: 'backend != "vulkan"'}
  ask: Send the output of `llama-server --list-devices`, and the names of the files next to the program.

- code: runs-on-cpu
  title: The GPU is not used
  family: device
  says: *unused
  when: engine in ("llama.cpp", "ollama")
  cause: The build has no backend for this GPU, or no layers are offloaded to it.
  fixes:
    - {summary: 'Offload the layers with --n-gpu-layers 999.', kind: args, safety: tradeoff, engines: [llama.cpp], args: {--n-gpu-layers: '999'}, when: 'option("-ngl", "--n-gpu-layers", "--gpu-layers") | int == 0'}
    - {summary: 'Install or compile a build with this GPU''s backend. A plain `pip install llama-cpp-python` builds for the CPU only.', kind: package, safety: manual, engines: [llama.cpp]}
    - {summary: 'Make the GPU and its driver visible to the server, also inside a container.', kind: hardware, safety: manual}
  ask: Send the output of `{{ "ollama ps" if engine == "ollama" else "llama-server --list-devices" }}`.

- code: listens-on-loopback
  title: The server cannot be reached from outside
  family: arguments
  says: '(?:cannot|can''t|unable to|not) (?:be )?(?:reach|connect|access)\w*.{0,60}(?:other|another|outside|remote|host|lan\b)|connection (?:is )?(?:refused|reset).{0,60}(?:other|another|outside|remote|host)'
  when: >-
    report.options is not none and
    option("--host") in (("127.0.0.1", "localhost") + ((none,) if engine in ("sglang", "llama.cpp") else ()))
  cause: The server listens on the loopback address only, which no other machine and no container's port mapping can reach.
  fixes:
    - {summary: 'Start it with --host 0.0.0.0, and with --api-key if others can reach that network.', kind: args, safety: manual}

- code: template-fails
  title: A failure of the chat template, told in words
  family: tokenizer
  says: '(?:jinja|chat.template|template pars\w+)\W(?:\S+ ){0,4}(?:rais|throw|fail|error|exception|reject|crash)'
  cause: The model's chat template refuses these messages, or uses something that the engine's Jinja lacks.
  fixes:
    - {summary: 'Give a corrected copy of the template with {{ "--chat-template-file" if engine == "llama.cpp" else "--chat-template" }}.', kind: args, safety: manual, engines: [vllm, sglang, llama.cpp]}
    - {summary: 'Send the messages in the order that the template expects, with one system message at the start.', kind: other, safety: manual}
  ask: Send the request's messages and the template's error.

- code: feature-crashes
  title: A failure, told in words, with a feature that the reporter names
  family: engine-bug
  trouble: failure
  when: >-
    (report.topic != "speed" or says("crash|illegal")) and
    not (feature.startswith("graph capture") and report.stage == "start" and report.kind == "failure")
  suspects: blamed
  cause: The engine fails with {{ feature }}, which is the first thing to rule out.{{ then }}
  ask: &first-error Send the log from the first error on, with its traceback, and the command.

- code: release-regression
  title: It worked with an earlier release
  family: engine-bug
  says: '\b(?:fail|crash|broke|break|regress|abort|segfault|exits|dies)\w*|no longer|stopped working|(?:not|n''t) (?:start|load|work)|hang|freez|garb|gibberish'
  when: (report.worked_in or regressed) and report.topic != "speed"
  suspects: any
  cause: The same launch works with {{ engine_name }} {{ report.worked_in or "of an earlier date" }}, so a change in the engine since then broke it.
  ask: >-
    Send the output of `doctor check{{ " --engine-version " ~ version if version and engine_package }}
    -- COMMAND`, which lists the flags, variables and defaults that changed, and the log of the failed start.

- code: engine-hangs
  title: A hang that nothing places
  family: engine-bug
  trouble: hang
  decided: false
  cause: The engine stops without an error, and the report does not show where.
  fixes:
    - *eager
    - {summary: 'Rule out the GPU backend with --flash-attn off, and then with --device none.', kind: args, safety: tradeoff, engines: [llama.cpp], args: {--flash-attn: 'off'}}
    - {summary: 'Watch the free RAM and the disk while it starts: swapping or slow storage looks the same.', kind: hardware, safety: manual, command: vmstat 1}
  ask: *stacks

- code: launch-fails
  title: A failure, told in words, of a launch with features that may cause it
  family: engine-bug
  trouble: failure
  when: report.kind == "failure" and report.stage != "serving" and not feature.startswith("graph capture")
  suspects: particular
  cause: The report does not show the error. In this launch, {{ feature }} is the first thing to rule out.{{ then }}
  ask: *first-error

- code: crash-in-capture
  title: A crash, told in words, while graphs are captured
  family: engine-bug
  trouble: failure
  when: report.kind == "failure" and report.stage == "start" and says("captur|cuda.?graph|torch.compile|dynamo|inductor")
  suspects: any
  cause: The engine fails while it compiles or captures CUDA graphs, and the report does not show in which kernel.
  fixes: [*eager]
  ask: *first-error

- code: kernel-faults
  title: A fault on the GPU, told in words, that nothing places
  family: engine-bug
  says: 'illegal (?:memory|address)|access fault|device.side assert|\bXid \d'
  when: report.kind == "failure" and report.stage != "serving" and engine in ("vllm", "sglang")
  suspects: any
  decided: false
  cause: A GPU kernel reads or writes outside its memory, and the report does not show which.
  fixes: [*eager]
  ask: Send the traceback of a start with {{ "AMD_SERIALIZE_KERNEL=3" if platform == "rocm" else "CUDA_LAUNCH_BLOCKING=1" }} and {{ flag("eager") }}, which ends in that kernel.
