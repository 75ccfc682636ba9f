title: The process was killed without an error
family: memory
affected: any
signatures:
  - '(?<![\w"''-])(?-i:Killed|Getötet|Processus arrêté|Tué|Terminado \(killed\)|Matado|Ucciso|Morto|Убито|Вбито|Unicestwiony|Zabity|Zabit \(SIGKILL\)|Dödad|Geëlimineerd|Gedood|Tapettu|Dræbt|Drept|Kilőve|Öldürüldü|Süreç durduruldu|Terbunuh|已杀死|已殺死|已砍掉|強制終了|죽었음|강제 종료됨)(?=: 9|\s*$|\s+[^a-z\s]|\s+(?:python|vllm|sglang|llama|ollama|root@))'
  - '(?:zsh:|\]\s?\+?\s+\d+|line \d+:\s+\d+) killed\b'
unless:
  - 'Received sigquit|Scheduler hit an exception|Got fatal signal from worker|Traceback \(most recent|\w(?:Error|Exception): '
cause: >-
  The process ended on SIGKILL with no error of its own, which is nearly always the kernel's out-of-memory
  killer: host RAM or the container's limit ran out.
fixes:
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
  - summary: >-
      Use less CPU memory: set --swap-space 0 in releases that have it (4 GiB per GPU by default), drop
      --cpu-offload-gb, cap kernel compilation with MAX_JOBS, or serve a smaller or quantized model.
    kind: args
    safety: tradeoff
    env: {MAX_JOBS: '2'}
    engines:
      - vllm
  - summary: >-
      Use less CPU memory: turn off CPU offload and the hierarchical cache, cap kernel compilation with
      MAX_JOBS, or serve a smaller or quantized model.
    kind: args
    safety: tradeoff
    engines:
      - sglang
  - summary: >-
      Use less CPU memory: lower the context size ({{ flag("context") }}), drop --mlock and --no-mmap, or
      take a smaller model or quantization.
    kind: args
    safety: tradeoff
    engines:
      - llama.cpp
      - ollama
  - summary: Serve a smaller or quantized model, or load fewer ranks at a time.
    kind: other-model
    safety: manual
    engines:
      - tgi
      - tensorrt-llm
sources:
  - https://github.com/vllm-project/vllm/issues/586
  - https://github.com/ollama/ollama/issues/10739
example: |
  INFO 03-02 10:00:01 [gpu_model_runner.py:1100] Starting to load model acme/chat-13b...
  Getötet
