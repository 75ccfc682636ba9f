"""A machine from a description of its GPUs, such as `8xH100`, `4xA100-40GB` or `2x24GB`."""

import difflib
import re
from dataclasses import replace

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.gpu import Gpu, Gpus
from load_doctor.tools.host.machine import Machine

MOST = 1024
# Compute capability, then each size that is sold: its name in GB, and the MiB that NVML reports.
# The first size is the one that the bare name means.
MODELS: dict[str, tuple[int, dict[int, int]]] = {
    "P100": (60, {16: 16384, 12: 12288}),
    "P40": (61, {24: 24576}),
    "GTX 1080 Ti": (61, {11: 11264}),
    "V100": (70, {32: 32768, 16: 16384}),
    "T4": (75, {16: 15360}),
    "RTX 2080 Ti": (75, {11: 11264}),
    "RTX 8000": (75, {48: 49152}),
    "A100": (80, {80: 81920, 40: 40960}),
    "A800": (80, {80: 81920, 40: 40960}),
    "A30": (80, {24: 24576}),
    "A10": (86, {24: 23028}),
    "A10G": (86, {24: 23028}),
    "A40": (86, {48: 46068}),
    "RTX A4000": (86, {16: 16376}),
    "RTX A5000": (86, {24: 24564}),
    "RTX A6000": (86, {48: 49140}),
    "RTX 3060": (86, {12: 12288, 8: 8192}),
    "RTX 3070": (86, {8: 8192}),
    "RTX 3080": (86, {10: 10240, 12: 12288}),
    "RTX 3080 Ti": (86, {12: 12288}),
    "RTX 3090": (86, {24: 24576}),
    "RTX 3090 Ti": (86, {24: 24564}),
    "L4": (89, {24: 23034}),
    "L20": (89, {48: 46068}),
    "L40": (89, {48: 46068}),
    "L40S": (89, {48: 46068}),
    "RTX 6000 Ada": (89, {48: 49140}),
    "RTX 4060": (89, {8: 8188}),
    "RTX 4060 Ti": (89, {16: 16380, 8: 8188}),
    "RTX 4070": (89, {12: 12282}),
    "RTX 4080": (89, {16: 16376}),
    "RTX 4090": (89, {24: 24564}),
    "RTX 4090 D": (89, {24: 24564}),
    "H100": (90, {80: 81559, 94: 95830}),
    "H100 NVL": (90, {94: 95830}),
    "H800": (90, {80: 81559}),
    "H20": (90, {96: 97871, 141: 143771}),
    "H200": (90, {141: 143771}),
    "GH200": (90, {96: 97871, 144: 146831}),
    "B200": (100, {180: 183359}),
    "GB200": (100, {186: 189471}),
    "B300": (103, {288: 275040}),
    "RTX 5070 Ti": (120, {16: 16303}),
    "RTX 5080": (120, {16: 16303}),
    "RTX 5090": (120, {32: 32607}),
    "RTX PRO 6000": (120, {96: 97887}),
}
# The MiB of each size, as above. An MI250 is two GPUs of this size.
AMD_MODELS: dict[str, dict[int, int]] = {
    "MI100": {32: 32752},
    "MI210": {64: 65520},
    "MI250": {64: 65520},
    "MI250X": {64: 65520},
    "MI300A": {128: 131072},
    "MI300X": {192: 196592},
    "MI308X": {192: 196592},
    "MI325X": {256: 262128},
    "MI350X": {288: 294896},
    "MI355X": {288: 294896},
    "Radeon RX 7800 XT": {16: 16368},
    "Radeon RX 7900 GRE": {16: 16368},
    "Radeon RX 7900 XT": {20: 20464},
    "Radeon RX 7900 XTX": {24: 24560},
    "Radeon RX 9060 XT": {16: 16304, 8: 8144},
    "Radeon RX 9070": {16: 16304},
    "Radeon RX 9070 XT": {16: 16304},
    "Radeon PRO W7800": {32: 30704, 48: 46064},
    "Radeon PRO W7900": {48: 46064},
    "Radeon AI PRO R9700": {32: 32624},
}
# Names whose figure counts the CPU's memory, or both of a board's GPUs, with one GPU's own GB.
_MISLEADING = {
    "GH200": {120: 96, 240: 96, 480: 96, 576: 96, 624: 144},
    "MI250": {128: 64},
    "MI250X": {128: 64},
}
_TIMES = "[x*\u00d7]"
_SIZE = re.compile(r"(?<![A-Za-z\d.])(\d{1,4}(?:\.\d+)?)\s*G(?:i?B)?(?![A-Za-z])", re.IGNORECASE)
_DECORATION = (
    r"nvidia|geforce|tesla|quadro|[rg]tx|sxm\d?|pcie|hbm\de?|generation"
    r"|amd|instinct|radeon(\W*(ai\W*)?pro)?|rx|oam|[\W_]"
)


def describe_machine(text: str) -> Machine:
    """Groups of different GPUs are joined by `,` or `+`."""
    kinds = [kind for group in re.split(r"[,+]", text) for kind in _group(group.strip())]
    if len(kinds) > MOST:
        raise DoctorError(f"--gpus names {len(kinds)} GPUs, and the most is {MOST}")
    gpus = tuple(replace(gpu, index=index) for index, gpu in enumerate(kinds))
    return Machine(Gpus(gpus, len(gpus)), here=False)


def _group(text: str) -> list[Gpu]:
    count, kind = "1", text
    if match := re.fullmatch(rf"(\d{{1,9}})\s*{_TIMES}(?!tx?\s*$)\s*(.+)", text, re.IGNORECASE):
        count, kind = match.groups()
    elif match := re.fullmatch(rf"(.*[^tT])(?:{_TIMES}|:)\s*(\d{{1,3}})", text, re.IGNORECASE):
        kind, count = match.groups()
    if not 1 <= int(count) <= MOST:
        raise DoctorError(f"--gpus needs between 1 and {MOST} GPUs, not {count}")
    return [_kind(kind)] * int(count)


def _kind(text: str) -> Gpu:
    size = _SIZE.search(text)
    gigabytes = float(size[1]) if size else None
    wanted = _bare(_SIZE.sub("", text))
    if gigabytes and not wanted:
        total = int(gigabytes * (1 << 30))
        return Gpu(0, f"{gigabytes:g} GB GPU", total, total)
    names = {_bare(name): name for name in (*MODELS, *AMD_MODELS)}
    if wanted not in names or gigabytes == 0:
        close = difflib.get_close_matches(wanted, names, 1, 0.7)
        hint = f"Did you mean {names[close[0]]}? " if close else ""
        raise DoctorError(
            f"--gpus: `{text[:40]}` is no GPU that I know. {hint}"
            "Write a model or a size, as in 8xH100, 4xA100-40GB or 2x24GB"
        )
    name = names[wanted]
    capability, sizes = MODELS.get(name) or (None, AMD_MODELS[name])
    gigabytes = _MISLEADING.get(name, {}).get(int(gigabytes or 0), gigabytes) or next(iter(sizes))
    total = sizes.get(int(gigabytes), int(gigabytes * 1024)) << 20
    gpu = Gpu(0, f"{name} {gigabytes:g} GB", total, total, capability)
    return gpu if capability else replace(gpu, vendor="amd")


def _bare(name: str) -> str:
    return re.sub(_DECORATION, "", name.lower())
