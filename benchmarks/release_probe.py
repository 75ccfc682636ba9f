"""Print what a release's own parser and model registry report, as JSON.

Usage: PYTHON release_probe.py PACKAGE SITE, where PYTHON has torch and Transformers and SITE holds
the release's source. A module or name that is not installed (compiled kernels, or what a newer
library has removed) is replaced by a placeholder, so that one environment serves every release.
"""

import argparse
import builtins
import contextlib
import importlib
import json
import sys
import types
from pathlib import Path

package, site = sys.argv[1:3]
sys.path.insert(0, site)
replaced = set()
real = builtins.__import__


class _Anything(type):
    def __getattr__(cls, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return placeholder(name)

    def __call__(cls, *given, **named):
        if cls.__bases__ != (object,):
            return super().__call__(*given, **named)
        is_decorator = len(given) == 1 and isinstance(given[0], type | types.FunctionType)
        return given[0] if is_decorator else cls

    def __getitem__(cls, key):
        return cls

    def __iter__(cls):
        return iter(())


def placeholder(name):
    return _Anything(name, (), {"__init_subclass__": lambda *given, **named: None})


class _Module(types.ModuleType):
    __path__ = ()

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return placeholder(name)


def tolerant_import(name, globals=None, locals=None, fromlist=(), level=0):
    scope, wanted = globals, fromlist
    importer = (scope or {}).get("__name__") or ""
    own = level or (name.startswith(package) and not name.rpartition(".")[2].startswith("_"))
    # An import inside a function, or in the platform code, tests whether a device is there.
    probing = locals is not scope or ".platforms" in importer
    if own or probing or importer.partition(".")[0] != package:
        return real(name, scope, locals, wanted, level)
    try:
        module = real(name, scope, locals, wanted, level)
    except Exception:
        replaced.add(name.partition(".")[0])
        return _Module(name)
    found = types.SimpleNamespace()
    for each in wanted or ():
        try:
            setattr(found, each, getattr(module, each))
        except Exception:
            replaced.add(f"{name}.{each}")
            setattr(found, each, placeholder(each))
    return found if wanted and "*" not in wanted else module


def first_of(*places):
    for place in places:
        module, _, name = place.partition(":")
        path = f"{site}/{module.replace('.', '/')}"
        exists = any(Path(f"{path}{end}").exists() for end in (".py", "/__init__.py"))
        if exists and (found := getattr(importlib.import_module(module), name, None)):
            return found
    raise SystemExit(f"none of {places} exists")


def vllm():
    import importlib.metadata

    # vLLM picks its CPU platform when its version says so.
    version = importlib.metadata.version
    importlib.metadata.version = lambda name: version(name) + "+cpu" * (name == "vllm")
    parser_class = first_of(
        "vllm.utils.argparse_utils:FlexibleArgumentParser", "vllm.utils:FlexibleArgumentParser"
    )
    built = []

    def stop_before_parsing(parser, *given, **named):
        built.append(parser)
        raise SystemExit

    parser_class.parse_args = stop_before_parsing
    sys.argv = ["vllm", "serve"]
    with contextlib.suppress(SystemExit):
        first_of("vllm.entrypoints.cli.main:main", "vllm.scripts:main")()
    commands = next(action for action in built[0]._actions if isinstance(action.choices, dict))
    registry = first_of("vllm.model_executor.models:ModelRegistry")
    return commands.choices["serve"], registry.get_supported_archs()


def sglang():
    from transformers import AutoConfig, AutoImageProcessor, AutoProcessor

    # An old release registers model types that a new Transformers already has.
    for auto in (AutoConfig, AutoImageProcessor, AutoProcessor):
        auto.register = lambda *given, **named: None
    parser = argparse.ArgumentParser()
    first_of("sglang.srt.server_args:ServerArgs").add_cli_args(parser)
    # One model asks for its rank on import, which in the engine comes after the ranks are set up.
    ranks = importlib.import_module("sglang.srt.distributed")
    ranks.get_tensor_model_parallel_world_size = lambda: 1
    ranks.get_tensor_model_parallel_rank = lambda: 0
    load = first_of(
        "sglang.srt.models.registry:ModelRegistry",
        "sglang.srt.model_executor.model_runner:import_model_classes",
    )
    return parser, load.get_supported_archs() if hasattr(load, "get_supported_archs") else load()


builtins.__import__ = tolerant_import
parser, architectures = {"vllm": vllm, "sglang": sglang}[package]()
flags = {
    name: {
        "nargs": action.nargs,
        "choices": action.choices and list(map(str, action.choices)),
        "default": str(action.default),
    }
    # Unlike the actions' own lists, this has the spellings that are hidden from the help.
    for name, action in parser._option_string_actions.items()
}
print(
    json.dumps(
        {"flags": flags, "architectures": sorted(architectures), "replaced": sorted(replaced)}
    )
)
