title: The CPU swap space exceeds host memory
family: memory
engines:
  - vllm
affected: any
signatures:
  - 'Too large swap space'
captures:
  - '(?P<asked>[\d.]{1,20}) GiB out of the (?P<total>[\d.]{1,20}) GiB'
cause: >-
  vLLM reserves --swap-space GiB of host memory for each GPU and refuses to take more than 70% of the
  RAM.{% if asked %} It would take {{ asked }} of {{ total }} GiB.{% endif %}
fixes:
  - summary: Lower --swap-space (swap_space in Python); preempted requests are then recomputed.
    kind: args
    safety: tradeoff
    command: --swap-space 0
    args:
      --swap-space: '0'
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/config/cache.py
example: |
  ValueError: Too large swap space. 16.00 GiB out of the 15.50 GiB total CPU memory is allocated for the swap space.
