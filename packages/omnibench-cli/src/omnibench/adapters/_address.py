"""A server's URL: whether it is valid, where it leads, and which key is meant for it."""

import base64
import contextlib
import ipaddress
import os
import re
from urllib.parse import SplitResult, parse_qsl, unquote, unquote_to_bytes, urlsplit

from msgspec import Struct

from omnibench_producer import Location, secrets_in
from omnibench_spec import InputError

DEFAULT_KEY_ENV = "OPENAI_API_KEY"
_URL_FORM = (
    "Give it as in --set url=http://127.0.0.1:8080/v1, with any user name and password percent-encoded."
)
_TUNNELS = ("ssh", "kubectl", "oc", "cloudflared")


class Credentials(Struct, frozen=True):
    headers: dict[str, str]
    secrets: list[str]


def split_url(url: str) -> SplitResult:
    """No message quotes the URL: in a malformed one, any part may be a password."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not re.fullmatch(r"[!-~]+", url) or "@" in parts.path + parts.query or "#" in url:
        raise InputError(f"The url is not a valid http or https address. {_URL_FORM}")
    return parts


def locate(url: str) -> Location:
    """Where the model runs."""
    return "local_server" if is_loopback(url) and not _is_tunnel(url) else "remote_server"


def is_loopback(url: str) -> bool:
    """Judged by the URL's text alone: no name is looked up."""
    host = split_url(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _is_tunnel(url: str) -> bool:
    """Whether a program that forwards ports to other machines listens at this local address."""
    import psutil

    parts = split_url(url)
    port = parts.port or {"http": 80, "https": 443}[parts.scheme]
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):  # it has ended, or is another user's
            if process.name().removesuffix(".exe") in _TUNNELS and any(
                each.status == psutil.CONN_LISTEN and each.laddr.port == port
                for each in process.net_connections("tcp")
            ):
                return True
    return False


def origin(url: SplitResult) -> str:
    """The scheme, host and port, without a user name or password."""
    return f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}"


def credentials(url: SplitResult, key_env: str | None) -> Credentials:
    """Unless `key_env` names it, OpenAI's key goes only to OpenAI, or to where OPENAI_BASE_URL sends its clients."""
    query = dict(parse_qsl(url.query))
    home_of_key = urlsplit(os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com")
    variable = key_env or (DEFAULT_KEY_ENV if origin(url) == origin(home_of_key) else None)
    key = os.environ.get(variable, "").strip() if variable else ""
    if key_env and not key:
        raise InputError("The environment variable that key_env names is not set. Put the API key in it.")
    if url.username is not None:
        user, password = url.username, url.password or ""
        token = base64.b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
        secrets = [token, password or user, unquote(password or user), *secrets_in(query)]
        return Credentials({"Authorization": f"Basic {token}"}, secrets)
    if not key:
        return Credentials({}, secrets_in(query))
    if not re.fullmatch(r"[ -~]+", key):
        raise InputError("The API key holds a line break or a character outside ASCII. Set it again.")
    for_azure = {"api-key": key} if "api-version" in query else {}
    return Credentials({"Authorization": f"Bearer {key}", **for_azure}, [key, *secrets_in(query)])
