"""How far the engine got, and what a report is about when it is no load failure."""

import re

from load_doctor.tools.report.model import Frame, Stage, Topic
from load_doctor.tools.report.wordings import any_of

_STARTED = any_of(
    r"Initializing an? (?:V\d )?LLM engine|server_args=ServerArgs|vLLM API server version",
    r"non-default args|llama_model_loader: loaded meta|Starting to load model|Load weight begin",
)
_START_FAILED = any_of(
    r"core initialization failed|(?:core|proc(?:ess)?|shard \d+) failed to start|ShardCannotStart",
    r"WorkerProc initialization|Initialization failed\. |Capture cuda graph failed",
    r"error loading (?:model|llama server)|(?:failed|unable) to load model|process has terminated",
)
_READY = any_of(
    r"Application startup complete|fired up and ready|server is listening on|all slots are idle",
    r"llama runner started in|(?m:^Connected$)|Uvicorn running on",
)
_ASKED = any_of(
    r"(?:Received|Added|Aborted|Aborting) request|Dumping (?:input data|scheduler)",
    r"Processed prompts|POST\W{1,6}/(?:v1/|generate|api/(?:chat|gen)|completion)",
    r"slot (?:launch_slot|update_slots)|Error code: [45]\d\d|Exception in ASGI application",
    r"Error in (?:chat completion|preprocessing prompt|model execution)|BadRequestError",
    r"[\"']object[\"']: ?[\"']error|invalid_request_error|Input length \(\d+ tokens\)",
    r"lack of CPU swap space|(?:Prefill|Decode) out of memory|EngineDeadError|memory leak detected",
    r"EngineCore encountered an? |Engine iteration timed out|Watchdog timeout \(self",
    r"(?:execute_model|sample_tokens) timed out|response from detokenizer|Background loop "
    r"(?:is|has)",
    r"maximum context length is \d|(?:decoder )?prompt \((?:total )?length|Input prompt \(\d+ tok",
    r"exceeds the available context size|an error was encountered while running the model",
    r"failed to find (?:free space|a memory slot)|(?:Prefill|Decode) transfer failed",
    r"Prefill batch[.,]|update_slots|in one (?:request|prompt)"
    r"|multimodal tokens to \d+ placeholders",
)
_ANSWERED = any_of(
    r"POST /(?:v1/(?:chat|comp|emb|resp)|generate|completion)\S* (?:HTTP/)?[\d.]+\"? 200",
    r"\| 200 \|.{0,60}POST +\"/(?:v1|api)/(?:chat|gen|comp|emb)|Finished request",
    r"generation throughput: (?!0\.0 )\d|Decode batch[.,]|#running-req: [1-9]|eval time = ",
)
_LONG_RUN = any_of(
    r"after (?:\w+ ){0,4}(?:hours?|days?|a while|some time|\d+ requests)",
    r"under (?:\w+ )?(?:load|concurrency)|(?:stress|load) test|high concurrency",
    r"(?:serves?|runs?|running|works?) (?:\w+ )?(?:normally|fine|well) "
    r"(?:at first|for \w+ (?:h|m))",
)
_START_FUNCTION = any_of(
    r"load_(?:model|weights)|from_(?:engine_args|vllm_config)|init_(?:device|worker|executor)",
    r"profile_run|capture_model|dummy_run|warm_?up|initialize_kv_cache|determine_\w*available",
)
_REQUEST_FUNCTION = re.compile(
    r"create_(?:chat_)?completion|\w*completion_\w*generator|create_embedding|output_handler"
    r"|_process_engine_step|step(?:_async|_with_batch_queue)?|engine_step|_?run_engine"
    r"|event_loop_\w+|run_batch|process_batch_result\w*|generate_request|handle_generate_request"
    r"|_?add_request\w*|run_asgi|forward_thread_func_?|_log_task_completion|run_busy_loop"
    r"|generate|sample_tokens|apply_(?:hf_)?chat_template"
)
_TOPICS: dict[Topic, re.Pattern[str]] = {
    "question": any_of(
        r"feature request|\[(?:feature|rfc|doc|usage|question)\w*\]|would be (?:nice|great|help)",
        r"please (?:add|support)|plans? to (?:add|support)|how (?:do|can|to|should) |would like",
        r"is (?:it possible|there a)|add support for|can (?:you|we) (?:add|support)",
    ),
    "quality": any_of(
        r"garbled|gibberish|garbage|nonsens|repeat(?:s|ing|ed)|repetiti|accuracy|hallucinat|!!!!!",
        r"(?:wrong|incorrect|different|empty|inconsistent|bad|truncated|random) (?:\w+ )?"
        r"(?:output|answer|result|response)",
        r"(?:output|answer|result|response)s? (?:\w+ ){0,2}"
        r"(?:wrong|differ|incorrect|empty|inconsistent|worse)",
        r"quality|never stops|tool[ _]calls?\b|reasoning_content|determinis|gsm8k|mmlu|perplexity",
    ),
    "speed": any_of(
        r"slow|throughput|latency|tok(?:en)?s?(?:/| per )s|\bt/s|\bttft|\btpot|performance|faster",
        r"\bspeed|regression|(?:gpu|cpu) (?:usage|utili[sz]ation)\b",
    ),
}
_STUCK = any_of(
    r"\b(?:hangs?|hanging|hung|stuck|freez\w+|frozen|never (?:starts|finishes|becomes))\b",
    r"(?:(?:fails?|failed|unable|refuses) to|not|n't) (?:start|load|launch)\b",
)
_NO_PROSE = re.compile(r"Avg prompt|#running-req|^Flags:|^Vulnerability|\w=\S{1,200}, \w+=")


def stage_of(before: str, whole: str, frames: list[Frame]) -> Stage:
    """`before` is the log up to the root error. Only its last start of the engine counts."""
    functions = [(frame.function or "").rpartition(".")[2] for frame in frames]
    # Some servers load a model when a request asks for it, so signs of a start come first.
    if any(map(_START_FUNCTION.search, functions)) or _START_FAILED.search(whole):
        return "start"
    starts = [found.start() for found in _STARTED.finditer(before)]
    start = starts[-1] if starts else 0
    run = before[start:]
    if _ANSWERED.search(run) or _LONG_RUN.search(whole):
        return "serving"
    asked = any(map(_REQUEST_FUNCTION.fullmatch, functions)) or _ASKED.search(whole, start)
    return "request" if asked or _READY.search(run) else "start"


def is_ready(line: str) -> bool:
    return bool(_READY.search(line[:300]))


def topic_of(text: str, stage: Stage, has_error: bool) -> Topic | None:
    """None for a load failure, and for a log that may have stopped on its way up."""
    if has_error:
        return None if stage == "start" else "request" if stage == "request" else "crash"
    if stage == "start" and (_STUCK.search(text) or _STARTED.search(text)):
        return None
    prose = " ".join(line for line in text.split("\n") if not _NO_PROSE.search(line))
    for topic, words in _TOPICS.items():
        if words.search(prose):
            return topic
    if stage == "start":
        return None
    return "crash" if _STUCK.search(prose) else "healthy" if _READY.search(text) else "request"
