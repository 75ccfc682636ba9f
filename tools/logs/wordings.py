"""Patterns that classify log lines: wrappers, follow-on errors, warnings and native errors."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


WRAPPER = any_of(
    r"engine ?core (?:initialization failed|failed to start|encountered an? (?:fatal error|issue))",
    r"engine (?:core )?proc(?:ess)? .{0,40}(?:failed to start|died)",
    r"engine process failed to start",
    r"worker ?proc (?:initialization failed|failed to start|hit an exception|was terminated)",
    r"see (?:the )?(?:root cause|stack ?trace).{0,30}(?:above|root cause)",
    r"worker .{0,60}died(?: unexpectedly|, exit code)",
    r"worker (?:process )?(?:died|failed)\W*$",
    r"failed to be inspected",
    r"error (?:raised in subprocess|in inspecting model architecture|executing method)",
    r"(?:scheduler|detokenizermanager|dataparallelcontroller|tpmodelworkerclient) hit an exception",
    r"scheduler is dead|received sigquit|child process unexpectedly failed",
    r"scheduler_\d+ \(pid=\d+\) crashed|rank \d+ scheduler died",
    r"initialization failed\. (?:please see|controller_init|router_init|warmup error)",
    r"server process (?:exited|terminated|failed)|server (?:exited unexpectedly|failed to start)",
    r"(?:async)?enginedeaderror|background loop (?:is stopped|has errored)"
    r"|task finished unexpectedly",
    r"shard ?cannot ?start|shard \d+ (?:failed to start|crashed)|shardfailed|webserverfailed",
    r"^(?:error: )?downloaderror\W*$|error when initializing model|shard complete standard error",
    r"childfailederror|processraisedexception|process \d+ terminated with the following error",
    r"raytaskerror|(?:actordied|rayactor)error|the actor died",
    r"executor worker (?:returned error|died)",
    r"llama runner (?:process )?(?:(?:has )?terminated|no longer running)\W*(?:error\W*)?"
    r"(?:exit status (?:\d+|0xc0000(?:005|409))|-?\d+)?\W*$",
    r"(?:failed|unable) to (?:load (?:the )?(?:clip |multimodal |draft )?model|create "
    r"(?:llama_)?context)"
    r"(?: (?:from(?: file)?|with model))?\W*(?:\S*[/\\].{0,400}|\S+\.(?:gguf|bin)\W*)?$(?<!\w\w: )",
    r"server launch failed|server process terminated unexpectedly|mqllmengine is already dead",
    r"exiting due to (?:model loading|http server) error",
    r"returned non-zero exit status.{0,6}$(?<=registry)",
    r"^(?:systemexit|keyboardinterrupt|asyncio\.\S*cancellederror)",
    r"application startup failed",
)

FOLLOW_ON = any_of(
    r"connection (?:closed|reset) by (?:remote )?peer|broken ?pipe|^eoferror\W*$",
    r"failed to recv, got 0 bytes|connection was likely closed|tcpstore server has shut down",
    r"remote process exit(?:ed|ing)|ncclremoteerror|nccl communicator was aborted",
    r"^runtimeerror: cancelled$|event loop is closed|cannot schedule new futures",
    r"^keyerror: '/(?:psm_|mp-)\w+'|context was terminated|socket operation on non-socket",
    r"'(?:\w*(?:executor|engine|client|llamamodel|llama)\w*)' object has no attribute '(?:workers?"
    r"|engine_core|model_executor|sampler|_?model|_stack|worker_monitor|forward_dag"
    r"|shutdown_event)'",
    r"python is likely shutting down",
)

# Each of these reads like an error in the log of a healthy start.
HARMLESS = any_of(
    r"^(?:\S+:\d+: )?\w*warning\b|warnings\.warn\(|\bwarning: ",
    r"unable to register cu\w+ factory|tf-trt warning|could not find cuda drivers on your machine",
    r"ignore import error|failed to import from vllm\._\w*c\b|no module named '?vllm\._version",
    r"failed to read commit hash|falling back|fall(?:s)? ?back to|will be ignored|, ignoring"
    r"|retrying",
    r"destroy_process_group\(\) was not called|leaked (?:shared_memory|semaphore) objects",
    r"failed to (?:get|find) the ip address|metrics exporter agent|failed to export",
    r"(?:ib|net|plugin)/?\w* ?: (?:no |failed to |could not )|\bnccl info\b",
    r"it is harmless|can (?:safely )?(?:be )?ignore|this is expected|not (?:an error|fatal)",
    r"requires ctx_other to be set",
    r"error retrieving (?:safetensors|file list).{0,400}(?:retrying|returning)",
    r"^(?:vulnerability |flags: )|could not collect",
)

KILLED = re.compile(
    r"(?:^|: +\d+ |\] ?[+-]? +(?:\d+ )?|^zsh: )"
    r"(?:[Kk]illed|Getötet|Processus arrêté|Tué|Terminado \(killed\)"
    r"|Ucciso|Morto|Matado|Убито|Вбито|已杀死|已殺死|已砍掉|強制終了|죽었음|Zabity|Unicestwiony|Gedood|Geëlimineerd"
    r"|Dödad|Süreç durduruldu|Öldürüldü|Zabit \(SIGKILL\)|Kilőve|Tapettu|Drept|Dræbt|Đã giết)"
    r"(?:: 9)?(?:\s*$|\s{2,}| (?:python|vllm|\./))"
)

CORE_KILLED = re.compile(r"Failed core proc\(s\): \{[^}]{0,200}: -9\b")

# Errors of native code and of shells, which name a cause.
NATIVE = any_of(
    r"^\S{0,200}(?: serve)?: error: |^error: |^fatal(?: error)?: |^panic: |panicked at",
    r"Watchdog caught collective|No kernel named _Z",
    r"error (?:loading (?:model|vocab)|while (?:loading shared libraries|handling argument))",
    r"^what\(\): |ggml_(?:assert|abort)|(?:cuda|hip|rocm|cublas|rocblas|vulkan|sycl|metal) error\b",
    r"nccl warn |out of memory|undefined symbol|symbol lookup error|version .{1,30} not found",
    r"assertion (?:.{0,200} )?failed|error response from daemon|nvidia-container-cli: ",
    r"command not found|address already in use|^value error, |oomkilled",
    r"^.{0,60}\{\s*[\"'](?:error[\"']: ?[{\"']|object[\"']: ?[\"']error)",
    r"^(?:gguf|llama|ggml|clip|mtmd|alloc|common|load|srv|main|check)\w*:? .{0,300}?"
    r"\b(?:error|failed|invalid|unknown|unsupported|cannot|couldn't|unable|missing|wrong)\b",
)
SIGNAL = any_of(
    r"segmentation fault|illegal.instruction|bus error|core dumped|fatal python error",
    r"segfault encountered",
    r"\bsig(?:segv|ill|bus|abrt|kill)\b|exit(?:ed with)? ?(?:code|status)\W{1,3}"
    r"(?:-(?:4|6|7|9|11)|13[24579])\b",
)
FAILING = any_of(
    r"\b(?:error|failed|failure|fatal|cannot|can't|could not|couldn't|unable to|invalid|unsupported"
    r"|not (?:supported|found|enough|compatible|divisible)|no such file|denied|must be|timed out"
    r"|does not (?:appear|exist|support|match))\b"
)

# How a reporter tells of a crash whose error they do not paste.
CRASHED = any_of(
    r"(?<!no )(?<!not )(?<!n't )(?<!not a )(?<!never )(?<!without )"
    r"\b(?:crash(?:es|ed|ing|loop\w*)?|segfault\w*|dies?|died|aborts)\b|崩溃"
)

# The tags with which the engines' issue forms begin a title.
TITLE = any_of(
    r"^\W{0,3}\[(?:bug|issue|usage|installation|regression)\b", r"^(?:eval |misc\. )?bug:"
)

# A reporter's own sentences and headings mention errors but are not error messages.
PROSE = re.compile(
    r"^(?:#{1,6} |\*\*|- \[|\[[A-Z][a-z]+\]: )|\?$|^\S+(?: \S+)?$"
    r"|(?<![\w/-])(?:I|[Mm]y|me|[Aa]nyone|[Tt]hanks|following error|error (?:below|message)"
    r"|(?:this|same) (?:\w+ )?error)"
    r"(?![\w/-])"
)
