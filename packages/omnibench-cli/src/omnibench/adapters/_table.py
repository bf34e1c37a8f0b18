"""The ready adapters, and turning `--adapter` into a host."""

import importlib
import inspect
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, get_args, get_origin

import msgspec
from msgspec import Struct

from omnibench_spec import InputError

from ._whisper_languages import UnknownLanguage


class Adapter(Struct, frozen=True, kw_only=True):
    """`factories` names a class of this package for each modality. `install` is what pip needs for it.

    `otherwise` is advice for those who cannot install that.
    """

    factories: Mapping[str, str]
    install: str | None = None
    otherwise: str = ""


ADAPTERS = {
    "pocketsphinx": Adapter(
        factories={"asr": "Pocketsphinx"},
        install="pocketsphinx",
        otherwise=". From Python 3.14 that needs a C compiler. Without one, use Python 3.13, or another engine: "
        "`pip install faster-whisper`, then `omnibench bench --adapter faster-whisper --model tiny`.",
    ),
    "faster-whisper": Adapter(factories={"asr": "FasterWhisper"}, install="faster-whisper"),
    "transformers": Adapter(
        factories={"asr": "TransformersSpeech", "textgen": "TransformersText"},
        install="torch transformers",
    ),
    "openai": Adapter(factories={"asr": "OpenAISpeech", "textgen": "OpenAIChat"}),
}


def check_adapter(name: str, modality: str) -> None:
    """Refuse a name that cannot work, without importing anything."""
    if name in ADAPTERS and modality not in ADAPTERS[name].factories:
        fitting = ", ".join(other for other, adapter in ADAPTERS.items() if modality in adapter.factories)
        raise InputError(
            f"The adapter {name} cannot run a {modality} task. Use --adapter with one of: {fitting}."
        )
    if name.partition(":")[0].endswith(".py"):
        raise InputError(
            "--adapter takes a module's name, not a file's. Leave out .py, and run from its folder."
        )
    if name.startswith("__main__:"):
        raise InputError("A class of your own script cannot be made in another process. Pass a host object.")
    if name not in ADAPTERS and not all(name.partition(":")):
        raise InputError(
            f"Unknown adapter {name!r}. Use one of {', '.join(ADAPTERS)}, or your own module:factory."
        )


def make_host(
    name: str,
    modality: str,
    keywords: Mapping[str, object],
    *,
    hardware_declared: bool = False,
    language: str | None = None,
) -> object:
    """Call the adapter's factory with `--model` and each `--set` as keywords. `language` is the task's."""
    check_adapter(name, modality)
    ready = ADAPTERS.get(name)
    try:
        if ready:
            factory = _import(f"{__package__}:{ready.factories[modality]}")
        else:
            sys.path.insert(0, str(Path.cwd()))
            factory = _import(name)
        _check_keywords(name, factory, keywords)
        if ready:
            _check_types(name, factory, keywords)
            if "url" in keywords and not hardware_declared:
                _refuse_remote(str(keywords["url"]))
        host = factory(**keywords)
        if ready and language and hasattr(host, "language_code"):
            host.language_code(language)
        return host
    except UnknownLanguage as error:
        raise InputError(str(error)) from None
    except ModuleNotFoundError as error:
        fix = (
            f"Install it: pip install {ready.install}{ready.otherwise}"
            if ready
            else "Run from its folder, or install it."
        )
        raise InputError(f"The adapter {name} needs the module {error.name}. {fix}") from None


def _import(reference: str) -> Callable[..., object]:
    module, _, attribute = reference.partition(":")
    factory: Callable[..., object] | None = getattr(importlib.import_module(module), attribute, None)
    if not callable(factory) or inspect.iscoroutinefunction(factory):
        raise InputError(
            f"{reference} is not a class, or a plain function, that makes a host. Check --adapter."
        )
    return factory


def _check_keywords(name: str, factory: Callable[..., object], keywords: Mapping[str, object]) -> None:
    try:
        signature = inspect.signature(factory)
    except ValueError:  # an extension type may not tell
        return
    try:
        signature.bind_partial(**keywords)
        signature.bind(**keywords)
    except TypeError as error:
        flags = ["--model" if key == "model" else f"--set {key}=" for key in signature.parameters]
        fix = "" if name in ADAPTERS else " Its parameters must match the --model and --set that you give."
        raise InputError(
            f"The adapter {name}: {error}. It takes {', '.join(flags) or 'no settings'}.{fix}"
        ) from None


def _check_types(name: str, factory: Callable[..., object], keywords: Mapping[str, object]) -> None:
    """Against the factory's annotations. A value may be secret, so only a choice among names is quoted."""
    parameters = inspect.signature(factory).parameters
    for key, value in keywords.items():
        annotation = parameters[key].annotation
        try:
            msgspec.convert(value, annotation)
        except msgspec.ValidationError as error:
            kinds = (annotation, *get_args(annotation))
            choices = [choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)]
            if choices:
                problem = f"{value!r} is not one of {', '.join(choices)}"
            elif str in kinds:
                problem = f"{error}. Text that reads as JSON needs quotes: --set '{key}=\"...\"'"
            else:
                problem = f"{error}. Values are read as JSON: 4, 0.5, true, {{...}}"
            raise InputError(f"The adapter {name} cannot take this {key}: {problem}.") from None


def _refuse_remote(url: str) -> None:
    """The producer has the same rule, but meets a host only after it has sent its first requests."""
    from ._address import locate

    if locate(url) == "remote_server":
        raise InputError(
            "The url leads to another machine, and a result belongs to the hardware that ran the model. "
            "Declare that machine's, as in --hardware soc=EPYC-9354 --hardware accelerator=H100."
        )
