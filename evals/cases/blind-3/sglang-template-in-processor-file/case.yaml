title: The chat template ships only in chat_template.json, which the tokenizer does not read.
source: https://github.com/ai-dynamo/dynamo/pull/10422
family: tokenizer
kind: repairable
engine: sglang
model: smollm
faults:
  - call: {function: damage}
