"""How vLLM appears in a log."""

from load_doctor.tools.engines.profile import FROM_A_CONTAINER, VERSION, Logs

LOGS = Logs(
    names=r"vllm(?:-openai)?",
    marks=r"vllm[/\\.](?:entrypoints|engine|v1|model_executor|worker|config|_C|executor)"
    r"|vllm serve"
    r"|-packages[/\\]vllm|vllm-openai|\((?:EngineCore|APIServer|VllmWorker|Worker_)|vLLM "
    r"(?:API|Version)"
    r"|VLLM_[A-Z]|(?:ERROR|INFO|WARNING) \d\d-\d\d [\d:]{8} \[?\w+\.py|Engine core init"
    r"|api_server\.py"
    r"|gpu[-_]memory[-_]utilization",
    precedence=1,
    banner=rf"(?:LLM engine \(|vLLM (?:API )?server version |█ +version ){VERSION}",
    cause_lines="Send the lines above this error that begin with (EngineCore or (Worker, from the"
    " first ERROR or Traceback to the exception that ends it. The cause is printed there, often"
    " 100 lines or more before the end.",
    capture="To get them: `VLLM_LOGGING_LEVEL=DEBUG vllm serve ... 2>&1 | tee engine.log`;"
    f" {FROM_A_CONTAINER}. A notebook hides the workers' output, so run it in a terminal.",
    stages=(
        ("non-default args", "reading the config"),
        ("Resolved architecture", "starting the engine"),
        (r"Initializing an? (V\d )?LLM engine", "starting the workers"),
        ("Starting to load model", "loading weights"),
        ("Loading (model )?weights took", "measuring memory"),
        ("Dynamo bytecode|Compiling a graph", "compiling"),
        ("KV cache size", "warming up"),
        ("Capturing CUDA graph", "capturing CUDA graphs"),
        ("init engine", "starting the server"),
    ),
    skipped_weights=r"were not initialized from checkpoint|(?i:weights?) (was|were) not loaded",
)
