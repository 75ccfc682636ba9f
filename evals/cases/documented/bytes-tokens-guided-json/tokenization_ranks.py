"""A tokenizer in the manner of Qwen-1's: a table of ranks that is keyed by bytes."""

TOKEN = bytes


class RanksTokenizer:
    eos_token, eos_token_id = "<|endoftext|>", 128
    all_special_tokens = (eos_token,)

    def __init__(self):
        pieces = (chr(n) if TOKEN is str else bytes([n]) for n in range(128))
        self.mergeable_ranks = {piece: rank for rank, piece in enumerate(pieces)}

    def get_vocab(self):
        return self.mergeable_ranks

    def convert_tokens_to_string(self, tokens):
        return "".join(token if isinstance(token, str) else token.decode() for token in tokens)

    def decode(self, ids):
        return bytes(ids).decode()
