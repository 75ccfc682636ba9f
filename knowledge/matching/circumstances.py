"""What a report implies about its launch, for the conditions and texts in `data/`."""

import re
from functools import lru_cache

from load_doctor.knowledge.matching.templates import Values, template_values
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.observations import observations
from load_doctor.tools.logs.prose import first_broken

_BACKENDS = {
    "vulkan": r"vulkan|\bvk::|\bradv\b",
    "sycl": r"sycl",
    "hip": r"\bhip\b|rocm|hipblas",
    "metal": r"\bmetal\b|ggml_metal|apple m\d",
    "other": r"opencl|hexagon|openvino|webgpu|\bcann\b|\bmusa\b",
    "cuda": r"cuda|\b[rg]tx ?\d|nvidia",
    "cpu": r"cpu.only|cpu backend|ggml-cpu",
}
_DECLARED_BACKEND = re.compile(r"GGML backends?\W+([^\n#]+)", re.IGNORECASE)
_SEVERAL_GPUS = re.compile(
    r"\b(?:tp|tensor.parallel)(?:.size)?\W{0,4}(?:[2-9]|[1-6]\d)\b|\b[2-8] ?[x\u00d7] ?[A-Z]"
    r"|multi.?(?:gpu|node)|tensor.parallel(?!.size\W{1,3}1\b)",
    re.IGNORECASE,
)
_FOUR_BIT = re.compile(r"fp4|awq|gptq|int4|w4a|gpt-oss", re.IGNORECASE)
_DRIVER_S_CUDA = re.compile(r"CUDA Version(?: \(nvidia-smi\))?:? +(\d+)\.(\d+)")
_TOOLKIT = re.compile(r"(?:compilation tools, release|toolkit:?|nvcc:?) (\d+)\.(\d+)", re.I)
# An environment dump lists packages and CPU flags that the launch may never use.
_INVENTORY = re.compile(
    r"(?m)^(?:\[(?:pip3?|conda)\].*|[\w.-]+(?:==|: )\d[\w.+]*|Flags:.*|.{1500,})$"
)


def report_values(report: Report) -> Values:
    own = _of_the_failure(report.text, report.prose)
    marlin_fits = _FOUR_BIT.search(own) and "marlin" not in str(report.error).lower()
    return {
        **template_values(report, report.engine, {}),
        "about": lambda pattern: bool(re.search(pattern, own, re.IGNORECASE)),
        "backend": _backend(own) if report.engine == "llama.cpp" else None,
        "regressed": first_broken(report.prose) is not None,
        "several_gpus": bool(_SEVERAL_GPUS.search(own)),
        "toolkit_is_newer": _toolkit_is_newer(report.text),
        "portable_kernel": "marlin" if marlin_fits and report.platform != "rocm" else "triton",
    }


@lru_cache(maxsize=8)
def _of_the_failure(text: str, prose: str) -> str:
    """The report without the clauses about launches that work, or about what is ruled out."""
    seen = observations(prose)
    for clause in (*seen.working, *seen.ruled_out):
        text = re.sub(r"\s+".join(map(re.escape, clause.split())), " ", text)
    return _INVENTORY.sub("", text)


def _backend(text: str) -> str | None:
    """The ggml backend. A HIP build also logs "cuda", so that is tried last."""
    declared = _DECLARED_BACKEND.search(text)
    if declared and declared[1].strip().lower() == "cpu":
        return "cpu"
    sources = [declared[1], text] if declared else [text]
    found = (n for s in sources for n, signs in _BACKENDS.items() if re.search(signs, s, re.I))
    return next(found, None)


def _toolkit_is_newer(text: str) -> bool:
    driver, toolkit = _DRIVER_S_CUDA.search(text), _TOOLKIT.search(text)
    if not (driver and toolkit):
        return False
    return tuple(map(int, toolkit.groups())) > tuple(map(int, driver.groups()))
