title: Four slots divide the context, so a prompt that should fit is refused
source: https://github.com/ggml-org/llama.cpp/issues/11681
family: arguments
engine: llama.cpp
model: tiny-llama.gguf
healthy: llama-server -m model/model.gguf -t 1 -c 4096 --parallel 4
command: llama-server -m model/model.gguf -t 1 -c 1024 --parallel 4
# Nearly every byte is a token: more than a slot's 256, and well under 1024.
request:
  messages:
    - role: user
      content: >-
        Sum up this note in one line. The ferry leaves the north pier at seven on weekdays and at
        nine on Sundays. Bicycles travel free, but cars must be booked a day ahead. In a storm the
        crossing is cancelled, and a bus takes the long road round the bay. Tickets are sold at the
        kiosk, which takes no cash after six in the evening.
