"""Every kind of change. These are stored in runs, so `op` values and fields only ever grow."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue, NonNegativeInt, PositiveInt


class EditArgs(BaseModel, frozen=True):
    """Take flags off the engine's command, with their values, and put words in their place."""

    op: Literal["args"] = "args"
    remove: list[str] = []
    """Flags in any spelling that the engine accepts, or stray words exactly as they were typed."""
    add: list[str] = []
    """Words to add. A flag that is already there is replaced."""


class SetModel(BaseModel, frozen=True):
    """Point the command at another path. The served name stays what it was."""

    op: Literal["model"] = "model"
    path: str


class SetProgram(BaseModel, frozen=True):
    """Start an identical program from another folder."""

    op: Literal["program"] = "program"
    path: str


class SetEnv(BaseModel, frozen=True):
    op: Literal["env"] = "env"
    name: str
    value: str | None


class EditLaunch(BaseModel, frozen=True):
    """Change what surrounds the engine: its container, its pod, or how its script is written."""

    op: Literal["launch"] = "launch"
    shm: int | None = None
    """Bytes of /dev/shm."""
    gpus: int | None = None
    machines: int | None = None
    """Pods of a group, or nodes of a job."""
    startup: int | None = None
    """Seconds that a probe must wait for the engine."""
    mounts: list[str] = []
    """Host folders to mount, read-only, at the same path."""
    mend: list[str] = []
    """Kinds of flaw to take out of the file."""


class EditJson(BaseModel, frozen=True):
    """Edit a JSON file of the checkpoint, in the overlay. A key `a.b` is `b` inside `a`."""

    op: Literal["json"] = "json"
    file: str
    set: dict[str, JsonValue] = {}
    remove: list[str] = []


class WriteFile(BaseModel, frozen=True):
    """Give a text file of the checkpoint new content, in the overlay."""

    op: Literal["write"] = "write"
    file: str
    text: str


class LinkFile(BaseModel, frozen=True):
    """Bring a file from elsewhere on this machine into the overlay."""

    op: Literal["link"] = "link"
    file: str
    source: str


class HideFile(BaseModel, frozen=True):
    """Leave a file out of the overlay."""

    op: Literal["hide"] = "hide"
    file: str


class RenameFiles(BaseModel, frozen=True):
    """Give files other names in the overlay. A command that names one of them follows it."""

    op: Literal["rename"] = "rename"
    names: dict[str, str]


class JoinFiles(BaseModel, frozen=True):
    """Put plain slices end to end, in the overlay. A command that names one of them follows it."""

    op: Literal["join"] = "join"
    file: str
    slices: list[str]


class SplitFile(BaseModel, frozen=True):
    """Cut a file into consecutive parts, in the overlay. A command that names it gets the first."""

    op: Literal["split"] = "split"
    file: str
    sizes: dict[str, PositiveInt] = Field(min_length=1)


class SwapByteOrder(BaseModel, frozen=True):
    """Write a big-endian GGUF file as little-endian, in the overlay."""

    op: Literal["byte-order"] = "byte-order"
    file: str


class CutFile(BaseModel, frozen=True):
    """Leave out what follows the first `size` bytes of a file, in the overlay."""

    op: Literal["cut"] = "cut"
    file: str
    size: NonNegativeInt


class EditTensors(BaseModel, frozen=True):
    """Rename, drop or regroup tensors. Their files, and the index, are written anew."""

    op: Literal["tensors"] = "tensors"
    rename: dict[str, str] = {}
    drop: list[str] = []
    texts: dict[str, str] = {}
    """New content, of the same length, for byte tensors that hold text. Safetensors only."""
    split: dict[str, dict[str, list[int]]] = {}
    """Tensors to cut up, each with the names and shapes of its parts in order. Safetensors only."""
    stack: dict[str, list[str]] = {}
    """New tensors, each with those of one file that it is stacked from. GGUF only."""


class Recipe(BaseModel, frozen=True, extra="forbid"):
    """Makes tensors from tensors. The steps run in the order of the fields.

    In a name, `{*}` stands for any text, and `{layer}` or any other word for a number. A number
    that is only in `read` stacks the results along a new first axis. One that is only in `write`
    takes the inputs apart along theirs.
    """

    read: list[str] = Field(min_length=1)
    """Several are concatenated."""
    write: list[str] = []
    """Several get a part each. With none, the tensors are dropped."""
    transpose: bool = False
    """Swap the last two axes of each input."""
    axis: NonNegativeInt = 0
    sizes: list[PositiveInt] = []
    """The proportions of the written parts, if they are not equal."""
    groups: Annotated[int, Field(ge=1, le=1 << 16)] = 1
    """How often the parts alternate in the fused tensor, as q, k and v may for each KV head."""
    rotary: Literal["halves", "pairs"] | None = None
    """Permute each head's rows to Transformers' order (halves), or to Meta's and GGUF's (pairs)."""
    head_size: Annotated[int, Field(ge=0, le=4096)] = 0
    shape: list[int] | None = None
    dtype: Literal["BF16", "F16", "F32"] | None = None


class MapTensors(BaseModel, frozen=True):
    """Rename, drop, transpose, split, join or stack tensors by pattern, in the overlay."""

    op: Literal["map"] = "map"
    recipes: list[Recipe]


class MergeAdapter(BaseModel, frozen=True):
    """Add the LoRA adapter that the checkpoint's files hold to its weights, in the overlay."""

    op: Literal["merge"] = "merge"


class PlainAdapter(BaseModel, frozen=True):
    """Write a LoRA adapter as PEFT does by default: one rank, one scale, the model's names."""

    op: Literal["plain-adapter"] = "plain-adapter"
    file: str
    recipes: list[Recipe] = []


class AdapterToGguf(BaseModel, frozen=True):
    """Convert a plain PEFT adapter for llama.cpp. A command that names it gets the new file."""

    op: Literal["gguf-adapter"] = "gguf-adapter"
    architecture: str
    recipes: list[Recipe]


class ModelToGguf(BaseModel, frozen=True):
    """Convert weight files and a tokenizer.json for llama.cpp, without quantizing them."""

    op: Literal["gguf-model"] = "gguf-model"
    files: list[str]
    recipes: list[Recipe]
    metadata: dict[str, JsonValue]
    vectors: dict[str, list[float]] = {}
    """Tensors that follow from the config, such as the factors of Llama 3's RoPE."""


class GatherWeights(BaseModel, frozen=True):
    """Replace the weight files with safetensors made from a trainer's save, in the overlay."""

    op: Literal["gather"] = "gather"
    layout: Literal["nested", "deepspeed", "fsdp", "fsdp-ranks"]
    source: str
    dtype: Literal["BF16", "F16"] | None = None
    """What float32 weights are cast to."""


class EditMetadata(BaseModel, frozen=True):
    """Rewrite the metadata of a GGUF file, in the overlay."""

    op: Literal["metadata"] = "metadata"
    file: str
    set: dict[str, JsonValue] = {}
    remove: list[str] = []
    tokenizer: str | None = None
    """A tokenizer.json that supplies the tokens or merges that the file lacks."""
    control_tokens: list[NonNegativeInt] = []
    """Tokens to mark as special, so that their text is not split."""
    tidy_vocabulary: bool = False
    """Rename the later copies of a token, and give a type and a score to tokens that lack them."""
    vocabulary_size: int | None = None
    """Add unused tokens up to this number, or cut the few beyond it."""


class FetchFile(BaseModel, frozen=True):
    """Get a file again, from an intact copy on this machine or from the Hub."""

    op: Literal["fetch"] = "fetch"
    file: str
    repo: str | None = None
    revision: str | None = None
    copy_of: str | None = None
    digest: str | None = None
    """The SHA-256 or git blob hash that the new file must have."""
    size: int | None = None
    in_place: bool = False
    """Replace it where it lies and set the old one aside. Only for proven damage."""


class ChangePackages(BaseModel, frozen=True):
    """Install or remove packages in the engine's environment."""

    op: Literal["packages"] = "packages"
    install: list[str] = []
    """PEP 508 requirements, by name only: no addresses, no options."""
    uninstall: list[str] = []


class PatchSource(BaseModel, frozen=True):
    """Replace text that stands exactly once in a source file of the engine's environment."""

    op: Literal["source"] = "source"
    path: str
    """Relative to the folder that holds the package, as in `vllm/envs.py`."""
    old: str
    new: str


CommandChange = EditArgs | SetModel | SetProgram | SetEnv | EditLaunch
TensorChange = EditTensors | MapTensors | MergeAdapter | GatherWeights
CheckpointChange = (
    EditJson
    | WriteFile
    | LinkFile
    | HideFile
    | RenameFiles
    | JoinFiles
    | SplitFile
    | CutFile
    | SwapByteOrder
    | TensorChange
    | FetchFile
    | EditMetadata
    | PlainAdapter
    | AdapterToGguf
    | ModelToGguf
)


class EditCompanion(BaseModel, frozen=True):
    """Change an adapter or a draft model that the command names, in an overlay of its own."""

    op: Literal["companion"] = "companion"
    path: str
    changes: list[Annotated[CheckpointChange, Field(discriminator="op")]]


InstallChange = ChangePackages | PatchSource
Change = Annotated[
    CommandChange | CheckpointChange | EditCompanion | InstallChange, Field(discriminator="op")
]
