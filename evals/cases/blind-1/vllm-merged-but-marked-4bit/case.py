"""A 16-bit merge kept the 4-bit settings of its training run."""

import kit


def build():
    kit.tiny_hf(
        "Granite",
        28,
        attention_multiplier=0.125,
        embedding_multiplier=2.0,
        residual_multiplier=0.5,
        logits_scaling=1.0,
    )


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
