title: TGI's token limits contradict each other
family: arguments
engines:
  - tgi
affected: any
signatures:
  - '\W(?P<first>max_\w{3,30})\W must be (?P<relation>[<>]=?) \W(?P<second>max_\w{3,30})'
cause: TGI requires {{ first }} {{ relation }} {{ second }}.
fixes:
  - summary: >-
      Set --{{ first | replace("_", "-") }} and --{{ second | replace("_", "-") }} so that this holds, or
      leave both to be inferred.
    kind: args
    safety: safe
sources:
  - https://github.com/huggingface/text-generation-inference/blob/v3.3.7/backends/v3/src/main.rs
example: |
  Error: ArgumentValidation("`max_batch_prefill_tokens` must be >= `max_input_tokens`. Given: 4096 and 8000")
