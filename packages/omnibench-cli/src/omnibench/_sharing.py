"""The one rule for recording a `--set` value: only what is known to be safe stays as it is."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import msgspec

from omnibench_producer import secrets_in

from ._content import content_digest, existing_path

_CREDENTIAL_KEY = (
    r"passw(?:or)?d|passphrase|secret|credential|cookie|bearer|api_?key|access_key|private_key"
    r"|(?:^|_)(?:auth|authorization|oauth|jwt|pwd|pw|pin|headers?|signature|sig|licen[sc]e)(?:_|$)"
    r"|(?:^|_)(?:session|session_id)$|^(?:(?:db|user|admin|proxy|http|ftp|smtp|ssh)_)?pass$"
)
_ADDRESS_KEY = (
    r"(?:^|_)(?:urls?|uri|hosts?|hostname|server|endpoint|addr|address|ip|port|proxy|dsn"
    r"|e?mail|user|username|login|account|org|organization|tenant)(?:_(?:id|name))?$"
)
# A host writes into such a folder, so its content would differ on each start.
_SCRATCH_KEY = (
    r"(?:^|_)(?:cache|te?mp|logs?|out|output|work|scratch|download|dump|trace|save)"
    r"(?:_?(?:dir|folder|root|path|file))?$"
)
# Even a plain word is data here, such as the name of a patient or of a product.
_WORD_LIST_KEY = (
    r"(?:^|_)(?:(?:hot|key|boost)_?(?:word|term)s?|phrases|vocab|vocabulary|glossary|terms|names|boosts?|prompts?)"
    r"(?:_list)?$"
)
_ADDRESS = (
    r"(?i)(?<![\w+.-])(?:[a-z][a-z0-9+.-]*://\S+|[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\[[0-9a-f]*:[0-9a-f:]+\](?::\d+)?"
    r"|(?:\d{1,3}(?:\.\d{1,3}){3}|localhost|(?:[\w-]+\.)+(?:com|net|org|edu|gov|io|ai|dev|cloud|corp|lan|local|internal))"
    r"(?![\w.-])(?::\d+)?(?:/\S*)?|(?:[\w-]+\.)+[a-z]+:\d{2,5}\b(?:/\S*)?)"
)
_CREDENTIAL = (
    r"(?i)\bbearer\s+\S{8,}|(?:key|token|password|secret|cookie|authorization)[:=]\s*(?:basic\s+)?\S{6,}"
    r"|--[a-z-]{0,30}(?:key|token|password|secret)\s+\S+|\b(?:sk-|hf_|gsk_|gh[pous]_|nvapi-|eyJ)[\w.-]{16,}"
)
_PLAIN_WORD = r"(?=.{0,24}\Z)(?:[A-Za-z0-9]{1,12}(?:(?:[_+-]|(?<=\d)\.(?=\d))[A-Za-z0-9]{1,12})*(?::\d)?)?"
_PLAIN_KEY = r"[A-Za-z0-9_-]{1,48}(?:\[\])?"
_LEAST_PRIVATE_NUMBER = 1000

LEFT_OUT = ("<secret>", "<address>", "<path>")
"""What `shareable` gives for a value that it records nothing of."""


def shareable(value: Any, key: str = "", *, may_be_path: bool = True) -> Any:
    """The JSON `value` of the setting `key`, as artifacts and labels may hold it. With no key, all settings."""
    if _is_word_list(value, key):
        return shareable_text(
            msgspec.json.encode(_word_by_word(value, key, may_be_path), enc_hook=str).decode()
        )
    return _word_by_word(value, key, may_be_path)


def _is_word_list(value: object, key: str) -> bool:
    is_filled = isinstance(value, Mapping | list | tuple) and bool(value)
    return is_filled and _suggests(_WORD_LIST_KEY, key) and not _placeholder(key)


def _word_by_word(value: Any, key: str, may_be_path: bool) -> Any:
    if isinstance(value, Mapping):
        return {
            _shareable_key(str(name)) if key else name: shareable(
                item, _inner(key, str(name)), may_be_path=may_be_path
            )
            for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [shareable(item, key, may_be_path=may_be_path) for item in value]
    if not _could_be_private(value):
        return value
    if placeholder := _placeholder(key):
        return placeholder
    if not isinstance(value, str):
        return value
    path = existing_path(value) if may_be_path else None
    if _suggests(_SCRATCH_KEY, key) and (path or re.search(r"[/\\]", value)):
        return "<path>"
    if path and (digest := content_digest(path)):
        return f"{path.name}@{digest}"
    return shareable_text(value, keeps_a_word=not _suggests(_WORD_LIST_KEY, key))


def label_of(value: object, key: str) -> str | None:
    """A setting's value for a label: itself, or a file's name. None where the rule gives only a digest, or nothing."""
    given = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(given, str):
        is_plain = isinstance(given, int | float | None) and shareable(given, key) == given
        return msgspec.json.encode(given).decode() if is_plain else None
    name, is_file, _ = (shared := shareable(given, key)).rpartition("@sha256:")
    return name if is_file else given if shared == given else None


def shareable_text(text: str, *, keeps_a_word: bool = True) -> str:
    """A short plain word as it is. Other text becomes a digest, which covers no address or credential in it."""
    rest = re.sub(_CREDENTIAL, "<secret>", re.sub(_ADDRESS, "<address>", text))
    if rest in ("", "<secret>", "<address>") or (keeps_a_word and re.fullmatch(_PLAIN_WORD, rest)):
        return rest
    return f"sha256:{hashlib.sha256(rest.encode(errors='replace')).hexdigest()}"


def shareable_echoes(
    declared: Mapping[str, Any], settings: Mapping[str, Any], *, may_be_path: bool
) -> dict[str, Any]:
    """A host's `decode`, with the rule applied wherever it repeats a value or a key of the `settings`."""
    given = {_echo(key, value): key for key, value in _leaves(settings)}
    keys = set(_keys(list(settings.values())))

    def visit(value: Any, key: str) -> Any:
        if _is_word_list(value, key) and (
            keys.intersection(_keys(value)) or any(_echo(*leaf) in given for leaf in _leaves(value, key))
        ):
            return shareable(value, key, may_be_path=may_be_path)
        if isinstance(value, Mapping):
            return {
                _shareable_key(name) if name in keys else name: visit(item, _inner(key, str(name)))
                for name, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [visit(item, key) for item in value]
        plain = str(value) if isinstance(value, Path) else value
        is_echo = _could_be_private(plain) and _echo(key, plain) in given
        return shareable(plain, given[_echo(key, plain)], may_be_path=may_be_path) if is_echo else value

    return dict(visit(declared, ""))


def credentials_in(settings: Mapping[str, Any]) -> list[str]:
    return [str(value) for key, value in _leaves(settings) if _placeholder(key) == "<secret>"]


def addresses_in(settings: Mapping[str, Any]) -> list[str]:
    """The addresses that `shareable` leaves out, each without the credentials in it, which may change."""
    found = []
    for key, value in _leaves(settings):
        if _placeholder(key) != "<secret>":
            found += re.findall(_ADDRESS, str(value)) or ([str(value)] if _placeholder(key) else [])
    return sorted(map(_without_credentials, found))


def _without_credentials(address: str) -> str:
    try:
        url = urlsplit(address)
    except ValueError:
        return address
    query = [pair for pair in parse_qsl(url.query) if _placeholder(pair[0]) != "<secret>"]
    return f"{url.scheme} {url.netloc.rpartition('@')[2].lower()} {url.path.rstrip('/')} {query}"


def _suggests(pattern: str, key: str) -> bool:
    """`clientSecret` and `Client-Secret` are read as `client_secret`."""
    return bool(re.search(pattern, re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\W", "_", key).lower()))


def _placeholder(key: str) -> str | None:
    if secrets_in("", key) or _suggests(_CREDENTIAL_KEY, key):
        return "<secret>"
    return "<address>" if _suggests(_ADDRESS_KEY, key) else None


def _could_be_private(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, int) and value >= _LEAST_PRIVATE_NUMBER)


def _shareable_key(key: str) -> str:
    """A key inside a value may be data, such as a hot word or a path, and not a name."""
    is_name = re.fullmatch(_PLAIN_KEY, key) and all(
        len(word) <= 12 or word.isalpha() for word in re.split("[_-]", key)
    )
    return key if is_name else str(shareable(key))


def _inner(outer: str, key: str) -> str:
    """All that lies under a credential's key is a credential, and likewise for an address."""
    return outer if _placeholder(outer) and _placeholder(key) != "<secret>" else key


def _echo(key: str, value: object) -> object:
    """Text is known again under any key, and a number only under its own."""
    return value if isinstance(value, str) else (key, value)


def _leaves(value: object, key: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        for name, item in value.items():
            yield from _leaves(item, _inner(key, name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item, key)
    elif _could_be_private(value):
        yield key, value


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from value
        value = list(value.values())
    for item in value if isinstance(value, list | tuple) else ():
        yield from _keys(item)
