"""The same tiny Llama in each byte order."""

import gguf
import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("llama", 311))


def damage():
    fields, tensors = kit.tiny_gguf("llama", 311)
    kit.GGUF.unlink()
    arch = fields.pop("general.architecture")
    writer = gguf.GGUFWriter(kit.GGUF, arch, endianess=gguf.GGUFEndian.BIG)
    adders = {
        str: writer.add_string,
        bool: writer.add_bool,
        int: writer.add_uint32,
        float: writer.add_float32,
        list: writer.add_array,
    }
    for key, value in fields.items():
        adders[type(value)](key, value)
    for name, array in tensors.items():
        writer.add_tensor(name, array.copy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
