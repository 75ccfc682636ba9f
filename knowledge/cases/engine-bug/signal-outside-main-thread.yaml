title: The engine installs signal handlers outside the main thread
family: engine-bug
affected: any
signatures:
  - '(?:signal|set_wakeup_fd|add_signal_handler\(\)) (?:only works|can only be called) (?:in|from) (?:the )?main thread'
cause: >-
  Some releases (vLLM 0.5.3, the early V1 engine in 0.7, SGLang's Engine) register signal handlers at
  start-up, which Python forbids in a worker thread, as under Ray Serve or Streamlit.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to a release that checks the thread first; in vLLM 0.7, VLLM_USE_V1=0
      avoids it.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Create the engine in the main thread, or run it as a separate server.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/pull/6770
  - https://github.com/vllm-project/vllm/issues/14008
example: |
  ValueError: signal only works in main thread of the main interpreter
