title: Code imports a part of vLLM that this version does not have
family: dependency
engines:
  - vllm
affected: any
signatures:
  - 'cannot import name \W{0,2}(?P<name>\w+)\W{0,2} from \W{0,2}vllm\b'
  - 'No module named \W{0,2}(?P<name>vllm\.(?!_?(?:C|moe_C|core_C|rocm_C|version)(?:\b|_stable)|_version|vllm_flash_attn|commit_id)[\w.]+)'
  - 'module \W?vllm[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}(?P<name>\w+)'
unless:
  - 'sglang|partially initialized|unknown location|module \W?vllm\W? has no attribute \W?_*version'
cause: 'A plugin, script or framework uses {{ name }}, which is not in the installed vLLM: it was written for another
  vLLM version, or old files remain from an upgrade.'
fixes:
  - summary: Install the matching vLLM version that the calling project pins (usually a downgrade), or upgrade
      that project; a hardware plugin such as vllm-ascend must have vLLM's own version.
    kind: package
    safety: risky
  - summary: If the caller is newer, or is vLLM itself, upgrade vLLM with a clean reinstall.
    kind: package
    safety: risky
    command: pip install -U --force-reinstall vllm
sources:
  - https://github.com/deepseek-ai/DeepSeek-OCR/issues/302
  - https://github.com/Tencent-Hunyuan/HunyuanImage-3.0/issues/80
example: |
  ModuleNotFoundError: No module named 'vllm.model_executor.sampling_metadata'
