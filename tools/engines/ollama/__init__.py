"""Ollama. Its logs are explained, but it is not checked or launched."""

from load_doctor.tools.engines.profile import VERSION, Logs, Profile

ENGINE = Profile(
    name="ollama",
    title="Ollama",
    variable_prefix="OLLAMA_",
    embeds="llama.cpp",
    compiled=True,
    options={
        "context": "num_ctx",
        "max_seqs": "OLLAMA_NUM_PARALLEL",
        "kv_dtype": "OLLAMA_KV_CACHE_TYPE",
    },
    logs=Logs(
        names=r"ollama",
        marks=r"llama runner|\bollama (?:run|serve|pull|create|version)|ollama\[\d|\.ollama\b"
        r"|ollama/"
        r"|OLLAMA_[A-Z]|source=\w+\.go:",
        precedence=5,
        banner=rf"(?:Listening on \S+ \(version |ollama version is ){VERSION}",
        cause_lines="Send the server's log from 'starting llama server' or 'starting runner' to the"
        " first error. The client prints only that the runner ended.",
        capture="To get it: `journalctl -u ollama --no-pager > engine.log` on Linux,"
        r" ~/.ollama/logs/server.log on macOS, %LOCALAPPDATA%\Ollama\server.log on Windows, or"
        " `docker logs NAME > engine.log 2>&1`.",
    ),
)
