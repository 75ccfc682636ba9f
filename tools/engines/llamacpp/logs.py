"""How llama.cpp appears in a log."""

from load_doctor.tools.engines.profile import Logs

LOGS = Logs(
    names=r"llama\.cpp",
    marks=r"llama[-_](?:server|cli|cpp|bench|model_load|load_model|init_from|context"
    r"|kv_cache|b\d{4})"
    r"|llama\.?cpp|clip_init|\bggml[-_]|GGML_|gguf_init|common_(?:init|params)",
    precedence=0,
    banner=r"(?:\b(?:build|version) ?[:=] ?b?|(?:\(|: )build "
    r"|llama\.cpp\W{1,3}(?:version\W{1,3})?b)"
    r"(\d{3,5})\b(?!\.\d)",
    counts_builds=True,
    cause_lines="Send the 30 lines above 'failed to load model', above all the one with 'error"
    " loading model:' or the first with 'failed'.",
    capture="To get them: `llama-server ... --verbose 2>&1 | tee engine.log`; from Python,"
    " `Llama(..., verbose=True)` in a terminal.",
    stages=(
        ("main: loading model", "loading weights"),
        ("llama_context:", "allocating the KV cache"),
        ("warming up the model", "warming up"),
        ("initializing slots", "starting the server"),
    ),
    loses_end=True,
)
