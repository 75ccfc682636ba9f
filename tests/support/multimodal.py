"""Saves a tiny image or audio model with random weights. Runs in vLLM's interpreter.

Usage: multimodal.py image|audio FOLDER. The folder must hold a tokenizer already.
"""

import sys

import torch
import transformers as hf

TEXT = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 1}
TEXT |= {"num_attention_heads": 2, "num_key_value_heads": 2, "max_position_embeddings": 1024}
TEXT |= {"vocab_size": 384, "initializer_range": 0.2}


def template(marks):
    return (
        "{% for m in messages %}{% if m.content is string %}{{ m.content }}{% else %}"
        "{% for part in m.content %}{{ part.text if part.type == 'text' else '%s' }}{% endfor %}"
        "{% endif %}<|endoftext|>{% endfor %}"
    ).replace("%s", marks)


def image(tokenizer):
    tokenizer.add_tokens(["<image>"], special_tokens=True)
    vision = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2}
    vision |= {"num_attention_heads": 1, "image_size": 28, "patch_size": 14}
    config = hf.LlavaConfig(
        text_config=hf.LlamaConfig(**TEXT),
        vision_config=hf.CLIPVisionConfig(**vision),
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
        image_seq_length=4,
    )
    processor = hf.LlavaProcessor(
        hf.CLIPImageProcessor(size={"shortest_edge": 28}, crop_size={"height": 28, "width": 28}),
        tokenizer,
        patch_size=14,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=template("<image>"),
    )
    return hf.LlavaForConditionalGeneration(config), processor


def audio(tokenizer):
    marks = ["<|audio_bos|>", "<|AUDIO|>", "<|audio_eos|>"]
    tokenizer.add_tokens(marks, special_tokens=True)
    encoder = {"d_model": 64, "encoder_layers": 1, "encoder_attention_heads": 1}
    config = hf.Qwen2AudioConfig(
        text_config=hf.Qwen2Config(**TEXT),
        audio_config=hf.Qwen2AudioEncoderConfig(**encoder, encoder_ffn_dim=64, num_mel_bins=128),
        audio_token_index=tokenizer.convert_tokens_to_ids("<|AUDIO|>"),
    )
    processor = hf.Qwen2AudioProcessor(
        hf.WhisperFeatureExtractor(feature_size=128),
        tokenizer,
        chat_template=template("".join(marks)),
    )
    return hf.Qwen2AudioForConditionalGeneration(config), processor


if __name__ == "__main__":
    modality, folder = sys.argv[1:]
    torch.manual_seed(0)
    tokenizer = hf.PreTrainedTokenizerFast.from_pretrained(folder)
    TEXT |= {"eos_token_id": tokenizer.eos_token_id, "bos_token_id": None}
    model, processor = {"image": image, "audio": audio}[modality](tokenizer)
    model.to(torch.bfloat16).save_pretrained(folder)
    processor.save_pretrained(folder)
