"""How far the engine got, and what a report is about when it is no load failure."""

import re
from typing import Literal

from load_doctor.tools.report.model import Frame

Stage = Literal["start", "request", "serving"]
Topic = Literal["speed", "quality", "request", "crash", "question", "healthy"]

_STARTED = re.compile(
    r"Initializing an? (?:V\d )?LLM engine|server_args=ServerArgs|vLLM API server version"
    r"|non-default args|llama_model_loader: loaded meta|Starting to load model|Load weight begin"
)
_READY = re.compile(
    r"Application startup complete|fired up and ready|server is listening on|all slots are idle"
    r"|llama runner started in|^Connected$|Uvicorn running on",
    re.MULTILINE,
)
_ASKED = re.compile(
    r"(?:Received|Added|Aborted|Aborting) request|Dumping (?:input data|scheduler)|Processed prompts"
    r"|POST\W{1,6}/(?:v1/|generate|api/|completion)|slot (?:launch_slot|update_slots)|Error code: [45]\d\d"
    r"|Exception in ASGI application|Error in (?:chat completion|preprocessing prompt)"
    r"|\"object\": ?\"error\"|BadRequestError|Input length \(\d+ tokens\)|lack of CPU swap space"
    r"|Error in model execution|(?:Prefill|Decode) out of memory|(?:Async|MQ)?EngineDeadError"
    r"|EngineCore encountered a fatal error|Engine iteration timed out|Watchdog timeout \(self"
    r"|(?:execute_model|sample_tokens) timed out|No response from detokenizer|memory leak detected"
)
_ANSWERED = re.compile(
    r"POST /\S+ HTTP/[\d.]+\"? 200|POST /\S+ [\d.]+ 200|\| 200 \|.{0,60}POST|Finished request"
    r"|generation throughput: (?!0\.0 )\d|Decode batch[.,]|eval time = "
)
_LONG_RUN = re.compile(
    r"after (?:\w+ ){0,4}(?:hours?|days?|a while|some time|\d+ requests)|under (?:\w+ )?(?:load|concurrency)"
    r"|(?:serves?|runs?|running|works?) (?:\w+ )?(?:normally|fine|well) (?:at first|for)"
    r"|(?:stress|load) test|high concurrency",
    re.IGNORECASE,
)
_REQUEST_FUNCTION = re.compile(
    r"(?:create_(?:chat_)?completion|\w*completion_\w*generator|create_embedding|output_handler"
    r"|run_busy_loop|_process_engine_step|step(?:_async|_with_batch_queue)?|engine_step|_?run_engine"
    r"|event_loop_\w+|run_batch|process_batch_result\w*|generate_request|handle_generate_request"
    r"|_?add_request\w*|run_asgi|handle_request|forward_thread_func_?|_log_task_completion)$"
)
_TOPICS: dict[Topic, str] = {
    "question": r"feature request|\[(?:feature|rfc|doc|usage|question)\w*\]|would be (?:nice|great|helpful)"
    r"|please (?:add|support)|(?:any )?plans? to (?:add|support)|how (?:do|can|to|should) |is (?:it possible|there a)"
    r"|add support for|can (?:you|we) (?:add|support)|would like",
    "quality": r"garbled|gibberish|garbage|nonsens|repeat(?:s|ing|ed)|repetiti|accuracy|hallucinat|!!!!!"
    r"|(?:wrong|incorrect|different|empty|inconsistent|bad|truncated|random) (?:\w+ )?(?:output|answer|result|response)"
    r"|(?:output|answer|result|response)s? (?:\w+ ){0,2}(?:wrong|differ|incorrect|empty|inconsistent|worse)"
    r"|quality|never stops|tool[ _]calls?|reasoning_content|determinis|gsm8k|mmlu|perplexity",
    "speed": r"slow|throughput|latency|tok(?:en)?s?(?:/| per )s|\bt/s|\bttft|\btpot|performance|faster"
    r"|speed|regression|(?:gpu|cpu) (?:usage|utili[sz]ation)\b",
}
_STUCK = re.compile(
    r"\b(?:hangs?|hanging|hung|stuck|freez\w+|frozen|never (?:starts|finishes|becomes)|"
    r"(?:fails?|failed|unable|refuses) to (?:start|load|launch)|(?:not|n't) (?:start|load|launch))\b",
    re.IGNORECASE,
)


def stage_of(before: str, whole: str, frames: list[Frame]) -> Stage:
    """`before` is the log up to the root error. Only its last start of the engine counts."""
    starts = [found.start() for found in _STARTED.finditer(before)]
    run = before[starts[-1] :] if starts else before
    functions = [(frame.function or "").rpartition(".")[2] for frame in frames]
    # A busy loop also runs the warm-up that the start asks for.
    starting = any(re.search(r"init|load_|profile|warm|capture|dummy", f) for f in functions[:12])
    asked = any(map(_REQUEST_FUNCTION.match, functions))
    if _ANSWERED.search(run) or (not starting and _LONG_RUN.search(whole)):
        return "serving"
    if asked and not any(
        re.search(r"load_model|profile_run|capture_model|dummy", f) for f in functions
    ):
        return "request"
    return "request" if not starting and (_ASKED.search(whole) or _READY.search(run)) else "start"


def topic_of(text: str, stage: Stage, has_error: bool) -> Topic | None:
    """None for a load failure, and for a log that may have stopped on its way up."""
    if has_error:
        return {"start": None, "request": "request", "serving": "crash"}[stage]
    if stage == "start" and (_STUCK.search(text) or _STARTED.search(text)):
        return None
    prose = " ".join(line for line in text.split("\n") if not _is_log_line(line))
    for topic, words in _TOPICS.items():
        if re.search(words, prose, re.IGNORECASE):
            return topic
    if stage == "start":
        return None
    return "crash" if _STUCK.search(prose) else "healthy" if _READY.search(text) else "request"


def _is_log_line(line: str) -> bool:
    return bool(re.search(r"Avg prompt|#running-req|^Flags:|^Vulnerability|\w=\S+, \w+=", line))
