"""TGI. Its logs are explained, but it is not checked or launched."""

from load_doctor.tools.engines.profile import Logs, Profile

ENGINE = Profile(
    name="tgi",
    title="TGI",
    options={
        "tp": "--num-shard",
        "context": "--max-total-tokens",
        "memory_fraction": "--cuda-memory-fraction",
        "quantization": "--quantize",
        "max_seqs": "--max-batch-size",
        "eager": "--cuda-graphs=0",
    },
    logs=Logs(
        names=r"tgi|text-generation-inference",
        marks=r"text[-_]generation[-_](?:launcher|server|inference|router)|ShardCannotStart",
        precedence=4,
        cause_lines="Send the lines after 'Shard complete standard error output', down to the"
        " exception that ends the first traceback.",
    ),
)
