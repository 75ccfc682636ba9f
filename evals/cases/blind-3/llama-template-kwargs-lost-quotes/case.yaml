title: A launcher stripped the double quotes from the JSON of the chat template's arguments.
source: https://github.com/lemonade-sdk/lemonade/issues/1939
family: arguments
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: build}
command: '{serve} --chat-template-file chat.jinja --chat-template-kwargs ''{as_story: true}'''
healthy: '{serve} --chat-template-file chat.jinja --chat-template-kwargs ''{"as_story": true}'''
