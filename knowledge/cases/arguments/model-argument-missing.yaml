title: The model is not given in the form that this command takes
family: arguments
affected: any
signatures:
  - 'arguments are required: (?:model_tag|--model(?:-path)?)'
  - 'you should provide the model as a positional argument'
  - 'No model specified! Please specify'
  - 'error: --model is required'
cause: >-
  The command has no model where this entry point looks for it. A broken line continuation or an empty
  variable has the same effect.
fixes:
  - summary: Give the model as the first positional argument, without --model.
    kind: args
    safety: safe
    command: vllm serve MODEL
    engines:
      - vllm
  - summary: Give the model with --model-path.
    kind: args
    safety: safe
    command: --model-path MODEL
    engines:
      - sglang
  - summary: Give the model with --model (-m) or -hf.
    kind: args
    safety: safe
    engines:
      - llama.cpp
  - summary: Check the line continuations and shell variables of the command.
    kind: args
    safety: safe
sources:
  - https://github.com/vllm-project/vllm/issues/13150
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/argparse_utils.py
example: |
  vllm serve: error: the following arguments are required: model_tag
