title: A 4-bit weight's quant_state is not valid JSON
family: checkpoint-corrupt
affected: any
signatures:
  - 'JSONDecodeError|Expecting value: line \d+ column \d+|UnicodeDecodeError'
context:
  - 'unpack_tensor_to_dict|QuantState\.from_dict|parse_quant_state'
cause: "bitsandbytes stores each 4-bit weight's quant_state as JSON text in a U8 tensor, and here those bytes are not JSON. Most likely they are zeros: a corrupt shard of full length with a hole in it, whose header still looks fine."
fixes:
  - summary: Compare each shard's SHA-256 hash with its source and re-download the shard that differs.
    kind: checkpoint
    safety: manual
    operator: {name: restore_quant_states}
    command: sha256sum *.safetensors && hf download REPO_ID SHARD --force-download
  - summary: If the source has the same damage, quantize again from the original weights. Rebuilding the quant_state is lossless only without double quantization and with intact weights.
    kind: checkpoint
    safety: manual
example: |2
    File "/opt/env/bitsandbytes/utils.py", line 193, in unpack_tensor_to_dict
      unpacked_dict = json.loads(json_str)
  json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)
