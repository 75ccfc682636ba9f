"""A plain bfloat16 Phi-3 that inherits its training base's quantization block."""

import kit


def build():
    kit.tiny_hf("Phi3", 328)


def damage():
    kit.edit_config(
        quantization_config={
            "quant_method": "bitsandbytes",
            "load_in_4bit": True,
            "load_in_8bit": False,
            "bnb_4bit_quant_type": "nf4",
            "bnb_4bit_compute_dtype": "bfloat16",
            "bnb_4bit_use_double_quant": True,
        }
    )
