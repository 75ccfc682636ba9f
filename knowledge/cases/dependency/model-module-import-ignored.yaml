title: SGLang skipped the model's module after an import error
family: dependency
engines: [sglang]
affected: any
signatures:
  - 'architectures? \[[^\]]{1,200}\]? (?:are|is) not supported for now|Unsupported architectures'
  - 'has no SGlang implementation'
  - 'Ignore import error when loading sglang\.srt\.models'
context:
  - '^(?=.*?\b(?P<arch>(?P<stem>[a-z]{4})\w{0,40}For(?:CausalLM|ConditionalGeneration))\W{0,3} (?:are not|is not|has no|Supported list))(?=.*?Ignore import error when loading sglang\.srt\.models\.(?P<module>(?P=stem)\w*))'
  - 'not supported for now|Unsupported architectures|has no SGlang implementation'
captures:
  - '(?P<compiler>Command \W{1,4}\S{0,60}gcc)'
cause: The model's module{{ " %s" % module if module }} failed to import and SGLang skipped it, so {{ arch or "the architecture" }} looks unsupported. The "Ignore import error" line gives the reason.
fixes:
  - summary: Let Triton compile its helper. Install gcc and the Python development headers (python3-dev), and put libcuda.so on LIBRARY_PATH.
    kind: package
    safety: manual
    when: compiler
  - summary: Install the package that this line names, in the version that SGLang pins (often transformers, vllm or sgl-kernel).
    kind: package
    safety: manual
  - summary: Upgrade SGLang with its extras in a fresh environment.
    kind: package
    safety: risky
    command: pip install -U "sglang[all]"
sources:
  - https://github.com/sgl-project/sglang/issues/4253
example: |
  Ignore import error when loading sglang.srt.models.mixtral. No module named 'vllm'
  ValueError: Model architectures ['MixtralForCausalLM'] are not supported for now.
