"""How SGLang appears in a log."""

from load_doctor.tools.engines.profile import FROM_A_CONTAINER, Logs

LOGS = Logs(
    names=r"sglang",
    marks=r"sglang[/\\.](?:srt|launch_server|cli|python)|sglang serve|lmsysorg/sglang"
    r"|launch_server\.py"
    r"|sgl[-_]kernel|sgl-(?:workspace|project)|Scheduler hit an exception|ServerArgs\(|\d TP\d+\]"
    r"|mem[-_]fraction[-_]static|Received sigquit",
    precedence=2,
    cause_lines="Send the first traceback, from 'Scheduler hit an exception' to the exception that"
    " ends it, and from every node if there are several.",
    capture="To get them: `python -m sglang.launch_server ... --log-level debug 2>&1 | tee"
    f" engine.log`; {FROM_A_CONTAINER}.",
    stages=(
        ("server_args=", "starting the scheduler"),
        ("Init (parallel|torch distributed) begin", "starting the workers"),
        ("Load weight begin", "loading weights"),
        ("Load weight end", "allocating the KV cache"),
        ("(?i)Capture .*graph begin", "capturing CUDA graphs"),
        ("max_total_num_tokens=", "starting the server"),
        ("Application startup complete", "warming up"),
    ),
    skipped_weights=r"not found in params_dict|(?i:weights) .*not initialized from checkpoint",
)
