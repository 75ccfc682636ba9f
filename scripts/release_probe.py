"""Print what a release's own parser and model registry report, as JSON.

Usage: PYTHON release_probe.py PACKAGE SITE, where PYTHON has torch and Transformers and SITE holds
the release's source. A module or name that is not installed (compiled kernels, or what a newer
library has removed) is replaced by a placeholder, so that one environment serves every release.
"""

import argparse
import builtins
import importlib
import json
import sys
import types
from pathlib import Path

package, site = sys.argv[1:3]
sys.path.insert(0, site)
replaced = set()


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


def tolerant_import(name, scope=None, local=None, wanted=(), level=0, real=builtins.__import__):
    importer = (scope or {}).get("__name__") or ""
    own = level or (name.startswith(package) and not name.rpartition(".")[2].startswith("_"))
    if own or importer.partition(".")[0] != package:
        return real(name, scope, local, wanted, level)
    try:
        module = real(name, scope, local, wanted, level)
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
        if any(Path(f"{path}{end}").exists() for end in (".py", "/__init__.py")):
            if found := getattr(importlib.import_module(module), name, None):
                return found
    raise SystemExit(f"none of {places} exists")


def vllm():
    parser_class = first_of(
        "vllm.utils.argparse_utils:FlexibleArgumentParser", "vllm.utils:FlexibleArgumentParser"
    )
    folders = ("common", "launchers", "openai")
    build = first_of(*(f"vllm.entrypoints.{f}.cli_args:make_arg_parser" for f in folders))
    registry = first_of("vllm.model_executor.models:ModelRegistry")
    return build(parser_class()), registry.get_supported_archs()


def sglang():
    from transformers import AutoConfig, AutoImageProcessor, AutoProcessor

    # An old release registers model types that a new Transformers already has.
    for auto in (AutoConfig, AutoImageProcessor, AutoProcessor):
        auto.register = lambda *given, **named: None
    parser = argparse.ArgumentParser()
    first_of("sglang.srt.server_args:ServerArgs").add_cli_args(parser)
    load = first_of(
        "sglang.srt.models.registry:ModelRegistry",
        "sglang.srt.model_executor.model_runner:import_model_classes",
    )
    return parser, load.get_supported_archs() if hasattr(load, "get_supported_archs") else load()


builtins.__import__ = tolerant_import
parser, architectures = {"vllm": vllm, "sglang": sglang}[package]()
flags = {
    name: {"nargs": action.nargs, "choices": action.choices and list(map(str, action.choices)), "default": str(action.default)}
    for action in parser._actions
    for name in action.option_strings
}
print(json.dumps({"flags": flags, "architectures": sorted(architectures), "replaced": sorted(replaced)}))
