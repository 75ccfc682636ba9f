"""How far the engine got, and what a report is about when it is no load failure."""

import re

from load_doctor.tools.domain.report import Frame, Report, Stage, Topic
from load_doctor.tools.logs.trouble import trouble_in
from load_doctor.tools.logs.wordings import any_of

_STARTED = any_of(
    r"Initializing an? (?:V\d )?LLM engine|server_args=ServerArgs|vLLM API server version",
    r"non-default args|llama_model_loader: loaded meta|Starting to load model|Load weight begin",
)
_START_FAILED = any_of(
    r"core initialization failed|(?:core|proc(?:ess)?|shard \d+) failed to start|ShardCannotStart",
    r"WorkerProc initialization|Initialization failed\. |Capture cuda graph failed",
    r"error loading (?:model|llama server)|(?:failed|unable) to load model|process has terminated",
    r"never (?:reach|print|log|get)\w*(?: to)?\W{1,3}(?:Application startup|The server is fired)",
    # Uvicorn binds its port after it has said that the start-up is complete.
    r"error while attempting to bind on address",
)
_READY = any_of(
    r"Application startup complete|fired up and ready|server is listening on|all slots are idle",
    r"llama runner started in|(?m:\bConnected$)|Uvicorn running on",
)
_ASKED = any_of(
    r"(?:Received|Added|Aborted|Aborting) request|Dumping (?:input data|scheduler)",
    r"Processed prompts|POST\W{1,6}/(?:v1/|generate|api/(?:chat|gen)|completion)",
    r"slot (?:launch_slot|update_slots)|Error code: [45]\d\d|Exception in ASGI application",
    r"Error in (?:chat completion|preprocessing prompt|model execution)|BadRequestError",
    r"[\"']object[\"']: ?[\"']error|invalid_request_error|not_supported_error",
    r"Input length \(\d+ tokens\)",
    r"lack of CPU swap space|(?:Prefill|Decode) out of memory|EngineDeadError|memory leak detected",
    r"EngineCore encountered an? |Engine iteration timed out|Watchdog timeout \(self",
    r"(?:execute_model|sample_tokens) timed out|response from detokenizer|Background loop "
    r"(?:is|has)",
    r"maximum context length is \d|(?:decoder )?prompt \((?:total )?length|Input prompt \(\d+ tok",
    r"exceeds the available context size|an error was encountered while running the model",
    r"failed to find (?:free space|a memory slot)|(?:Prefill|Decode) transfer failed",
    r"Prefill batch[.,]|update_slots|in one (?:request|prompt)"
    r"|multimodal tokens to \d+ placeholders",
    r"\b(?:chat)?cmpl-[0-9a-f]{8}|input (?:length )?exceeds (?:the )?context length",
    r"llama_decode: failed to decode|(?:Client|Server) error '[45]\d\d .{0,80}/v1/",
    r"probability tensor contains|float values are not JSON compliant|is preempted by Preemption",
    r"exceptions\.TemplateError: ",
    r"ERROR.{0,30}\b(?:serving_\w+|chat_utils|\w+_tool_parser)\.py|MQLLMEngine is already dead",
    r"Request failed during generation|srv +send_error|Writing input of failed execution",
    r"(?:the )?first (?:request|prompt) (?:is|arrives)|when handl\w+ (?:\w+ )?requests?",
)
_ANSWERED = any_of(
    r"POST /(?:v1/(?:chat|comp|emb|resp)|generate|completion)\S* (?:HTTP/)?[\d.]+\"? 200",
    r"\| 200 \|.{0,60}POST +\"/(?:v1|api)/(?:chat|gen|comp|emb)|Finished request",
    r"generation throughput: (?!0\.0 )\d|Decode batch[.,]|#running-req: [1-9]|eval time = ",
    r"output: (?!0\.00 )[\d.]+ toks/s",
    # NCCL numbers its collectives, and a start needs far fewer than these.
    r"(?:SeqNum=|NCCL work: )\d{4}",
)
_LONG_RUN = any_of(
    r"after (?:\w+ ){0,4}(?:hours?|days?|a while|some time|\d+ requests)",
    r"under (?:\w+ )?(?:load|concurrency)|(?:stress|load) test|high concurrency",
    r"(?:serves?|runs?|running|works?) (?:\w+ )?(?:normally|fine|well) "
    r"(?:at first|for \w+ (?:h|m))",
    r"(?:crash|die|hang)\w* (?:\w+ )?(?:occasionally|randomly|sporadically|intermittently)",
    r"(?:occasional|random|sporadic|intermittent)(?:ly)? (?:\w+ )?crash|(?:once|twice|times) a day",
    r"heavy (?:use|load|traffic)|(?:live|production) traffic|\d+ concurrent (?:\w+ )?requests",
    r"bench_serving|benchmark_serving|bench serve|of uptime|运行一段时间|压测|高并发",
)
_TRAINING = any_of(
    r"\b(?:_?inner_training_loop|training_step|run_backward|update_(?:actor|policy|critic))\b",
    r"\b(?:loss|accelerator|autograd)\.backward\(|optimizer\.step\(|\{'loss': \d|backward pass",
)
_TRAINING_WORDS = any_of(
    r"(?:during|while|when) (?:\w+ )?(?:training|fine-?tuning)|to (?:train|fine-?tune)\b",
    r"per_device_train_batch_size|trainer\.train\(|fine_?tune\w*\.(?:py|sh)",
)
_ANY_STAGE = any_of(
    r"out of memory|illegal memory access|device-side assert|launch failure|Watchdog caught",
    r"CUBLAS_STATUS_(?:EXECUTION_FAILED|INTERNAL_ERROR)|DeviceLost|Memory access fault",
)
_STARTING = any_of(
    r"\b(?:start|load|launch(?:es|ing)\b|deploy)|init|warm|captur|profil|create_weights|启动|加载"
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
_NOT_PROSE = re.compile(r"Avg prompt|#running-req|^Flags:|^Vulnerability|\w=\S{1,200}, \w+=")


def stage_of(before: str, whole: str, frames: list[Frame], engine: str | None) -> Stage:
    """`before` is the log up to the root error. Only its last start of the engine counts."""
    functions = [(frame.function or "").rpartition(".")[2] for frame in frames]
    # Some servers load a model when a request asks for it, so signs of a start come first.
    if any(map(_START_FUNCTION.search, functions)) or _START_FAILED.search(whole):
        return "start"
    # Trainers start engines too, so if an engine is named, require a training frame.
    told = engine is None and _TRAINING_WORDS.search(whole) and _ANY_STAGE.search(whole)
    if told or _TRAINING.search(before):
        return "training"
    starts = [found.start() for found in _STARTED.finditer(before)]
    start = starts[-1] if starts else 0
    run = before[start:]
    if _ANSWERED.search(run) or _LONG_RUN.search(whole):
        return "serving"
    asked = any(map(_REQUEST_FUNCTION.fullmatch, functions)) or _ASKED.search(whole, start)
    return "request" if asked or _READY.search(run) else "start"


def may_be_later(report: Report) -> bool:
    """Whether serving can raise the error as well, and nothing ties it to the engine's start."""
    return bool(_ANY_STAGE.search(str(report.error))) and not _STARTING.search(report.text)


def is_ready(line: str) -> bool:
    return bool(_READY.search(line[:300]))


def topic_of(text: str, sentences: str, stage: Stage, has_error: bool) -> Topic | None:
    """None for a load failure, and for a log that may have stopped during start-up."""
    if stage == "training":
        return "training"
    if has_error:
        return None if stage == "start" else "request" if stage == "request" else "crash"
    crashed = trouble_in(sentences) in ("hang", "failure") and not _TOPICS["question"].search(
        sentences
    )
    if stage == "start" and (crashed or _STUCK.search(text)):
        return None
    if stage == "start" and _STARTED.search(text):
        # Someone who reports a speed or an answer has got past the start, wherever the log ends.
        return next(
            (t for t, w in _TOPICS.items() if t != "question" and w.search(sentences)), None
        )
    prose = " ".join(line for line in text.split("\n") if not _NOT_PROSE.search(line))
    for topic, words in _TOPICS.items():
        if words.search(prose):
            return topic
    if stage == "start":
        return None
    return "crash" if _STUCK.search(prose) else "healthy" if _READY.search(text) else "request"
