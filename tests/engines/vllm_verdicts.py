"""Asks vLLM's own classes about folders, in vLLM's interpreter, without starting a server.

It reads a JSON list of [question, arguments...] on stdin, and prints the answers as its last line.
"""

import json
import sys

from vllm.config.lora import LoRAConfig
from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
from vllm.lora.lora_model import LoRAModel
from vllm.lora.peft_helper import PEFTHelper
from vllm.tokenizers import get_tokenizer
from vllm.tool_parsers import ToolParserManager


def adapter(folder):
    helper = PEFTHelper.from_local_dir(folder, None)
    helper.validate_legal(LoRAConfig())
    LoRAModel.from_local_checkpoint(folder, {"q_proj", "lm_head"}, helper, device="cpu")
    return True


def returned(folder, text):
    tokenizer = get_tokenizer(folder)
    return tokenizer.decode(tokenizer.encode(text, add_special_tokens=False)).strip(" ")


def leading_bos(folder):
    tokenizer = get_tokenizer(folder)
    chat = tokenizer.apply_chat_template([{"role": "user", "content": "a"}], tokenize=False)
    prompts = (tokenizer.encode(chat, add_special_tokens=False), tokenizer.encode("a"))
    return max(ids.count(tokenizer.bos_token_id) for ids in prompts)


def parsed(folder, name, text):
    parser = ToolParserManager.get_tool_parser(name)(get_tokenizer(folder))
    tools = [{"type": "function", "function": {"name": "lookup_weather"}}]
    request = ChatCompletionRequest(messages=[], model="m", tools=tools)
    call = parser.extract_tool_calls(text, request).tool_calls[0].function
    return [call.name, json.loads(call.arguments)]


def answer(question, *arguments):
    try:
        return globals()[question](*arguments)
    except Exception as error:
        print(question, arguments, repr(error), file=sys.stderr)
        return None


if __name__ == "__main__":
    print(json.dumps([answer(*asked) for asked in json.load(sys.stdin)]))
