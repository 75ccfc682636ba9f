"""From weight files to lazy tensors and back. A file whose tensors do not change stays as it is."""

from collections.abc import Callable, Mapping, Sequence

from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.files import CheckpointFile, Files, dump_json, lineage_of
from load_doctor.tools.checkpoint.formats import gguf, gguf_writer, pickle, safetensors
from load_doctor.tools.checkpoint.formats.opcodes import Unsupported
from load_doctor.tools.checkpoint.formats.state_dict import views_of
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.reader import Memo, header_of
from load_doctor.tools.checkpoint.weights import BITS, INDEXES, WeightFile, format_of
from load_doctor.tools.domain.errors import DoctorError

Tensors = dict[str, LazyTensor]
SHARD_BYTES = 5_000_000_000
_INDEX = INDEXES["safetensors"]
_TOTAL = "split.tensors.count"


def tensors_in(name: str, entry: CheckpointFile, header: WeightFile) -> Tensors:
    contents = {n: entry.cut(t.start, t.end - t.start) for n, t in header.tensors.items()}
    if header.format == "pickle":
        saved = pickle.load(entry)
        try:
            views = views_of(saved.root).items()
            contents = {
                n: view.lazy(entry, saved.start_of(view.storage)).content for n, view in views
            }
        except Unsupported:
            raise DoctorError(
                f"{name} cannot be edited: it holds more than plain tensors"
            ) from None
    return {
        n: LazyTensor(t.dtype, t.shape, contents[n], lineage_of(entry, n), (name, t.start))
        for n, t in header.tensors.items()
    }


def rewrite(
    view: Files, loaded: Sequence[str], memo: Memo, edit: Callable[[Tensors], Tensors]
) -> Files:
    """Edits the tensors of all shards together, since the parts of one may lie in several."""
    headers = {name: header_of(name, view[name], memo) for name in loaded}
    # A file that is still to be fetched is edited once it is here.
    if not headers or any(header.damage or not header.known for header in headers.values()):
        return view
    held = {name: tensors_in(name, view[name], header) for name, header in headers.items()}
    stored = {name: tensor for tensors in held.values() for name, tensor in tensors.items()}
    if (result := edit(stored)) == stored:
        return view
    result = dict(sorted(result.items(), key=lambda item: item[1].place))
    if any(header.format == "pickle" for header in headers.values()):
        return replace_all(view, result, _originals(view, *headers))
    files, placed = dict(view), {name: Tensors() for name in headers}
    for name, tensor in result.items():
        placed[tensor.place[0]][name] = tensor
    for name, header in headers.items():
        # Each part of a split GGUF states how many tensors all of them hold.
        recount = _TOTAL in header.metadata and len(result) != len(stored) and name == min(headers)
        if placed[name] == held[name] and not recount:
            continue
        if header.format == "gguf":
            total = {_TOTAL: gguf_writer.field(_TOTAL, len(result), "i32")} if recount else {}
            fields = gguf.encoded_fields(view[name]) | total
            files[name] = gguf_file(view, name, header, placed[name], fields)
        else:
            content = safetensors.packed(placed[name], header.metadata)
            files[name] = made(content, placed[name], _originals(view, name))
    if _INDEX in files and result.keys() != stored.keys():
        files[_INDEX] = _index(placed)
    return files


def gguf_file(
    view: Files, name: str, header: WeightFile, tensors: Tensors, fields: Mapping[str, bytes]
) -> CheckpointFile:
    content = gguf_writer.packed(tensors, fields, header.metadata.get("general.alignment", 32))
    return made(content, tensors, _originals(view, name))


def replace_all(view: Files, tensors: Tensors, made_from: Files) -> Files:
    """Safetensors shards of these tensors, in the place of every weight file and index."""
    shards, size = [Tensors()], 0
    # The widest types come first, which keeps every tensor aligned.
    for name, tensor in sorted(tensors.items(), key=lambda item: -BITS[item[1].dtype]):
        if size and size + tensor.content.size > SHARD_BYTES:
            shards, size = [*shards, Tensors()], 0
        shards[-1][name] = tensor
        size += tensor.content.size
    ending = f"-of-{len(shards):05d}.safetensors"
    named = {f"model-{n:05d}{ending}": shard for n, shard in enumerate(shards, 1)}
    named = named if len(shards) > 1 else {"model.safetensors": shards[0]}
    files = {n: e for n, e in view.items() if not format_of(n) and n not in INDEXES.values()}
    for name, shard in named.items():
        files[name] = made(safetensors.packed(shard, {"format": "pt"}), shard, made_from)
    # With an index, the engine reads no other safetensors file of the folder.
    return dict(sorted((files | {_INDEX: _index(named)}).items()))


def _originals(view: Files, *names: str) -> Files:
    return {n: e for name in names for n, e in (view[name].made_from or {name: view[name]}).items()}


def made(content: Content, tensors: Tensors, made_from: Files) -> CheckpointFile:
    lineage = {name: tensor.lineage for name, tensor in tensors.items()}
    return CheckpointFile(content.size, content=content, made_from=made_from, lineage=lineage)


def _index(files: Mapping[str, Tensors]) -> CheckpointFile:
    size = sum(tensor.content.size for tensors in files.values() for tensor in tensors.values())
    places = dict(sorted((name, file) for file, tensors in files.items() for name in tensors))
    return CheckpointFile.of_text(
        dump_json({"metadata": {"total_size": size}, "weight_map": places})
    )
