"""One row of a table of prompts, whose cells may be text or any JSON value."""

import ast
import contextlib
import re
from collections import Counter
from typing import Any

import msgspec

from omnibench_spec import InputError, Message
from omnibench_spec.limits import MAX_TOKENS

from .._readers.cells import listed_strings
from .._readers.text import shown
from .chats import read_chat
from .multiple_choice import LETTERS, with_options

LIMIT_NAMES = ("max_tokens", "max_completion_tokens", "max_new_tokens", "max_output_tokens")


class PromptRow:
    """The keys of the cells that are read go into `used`. Where `untyped`, a cell's text may spell a list."""

    def __init__(
        self, cells: dict[str, Any], used: set[str], left_out: Counter[str], *, untyped: bool
    ) -> None:
        self._cells, self._used, self._left_out, self._untyped = cells, used, left_out, untyped
        self.options: list[str] = []
        if isinstance(request := cells.get("body"), dict):  # a line of OpenAI's batch format
            used.add("body")
            known = {"messages": "messages", "prompt": "prompt"} | dict.fromkeys(LIMIT_NAMES, "max_tokens")
            self._cells |= {known[key]: value for key, value in request.items() if key in known}
            left_out.update(f"the key {shown(key)} of a request" for key in request if key not in known)

    def content(self) -> str | list[Message]:
        """The prompt, or the chat. A chat is empty if the user has no turn in it."""
        content, system = self._own_content(), self._text("system")
        if not (content and system):
            return content
        turns = [Message(role="user", content=content)] if isinstance(content, str) else content
        opening = Message(role="system", content=system)
        if turns[0].role == "system" and turns[0] != opening:
            raise InputError("the chat has another system message than the row's. Remove one of them.")
        return turns if turns[0] == opening else [opening, *turns]

    def max_tokens(self) -> int | None:
        if (cell := self._take("max_tokens")) is None:
            return None
        found = re.fullmatch(r"(\d{1,10}|\d{1,3}(?:[,'\s]\d{3}){1,3})(?:[.,]00?)?", str(cell).strip())
        if not found or not 1 <= (limit := int(re.sub(r"\D", "", found[1]))) <= MAX_TOKENS:
            raise InputError(
                f"{shown(str(cell))} is no limit of tokens. Write a whole number from 1, or leave it empty."
            )
        return limit

    def answers(self) -> list[str]:
        """A worked solution that ends as GSM8K's do, in "#### 18", stands for what follows that mark."""
        answers = []
        for answer in self._texts("answers"):
            if final := re.search(r"\n#### *+(.+)\Z", answer):
                self._left_out["the working before ####"] += 1
            answers.append(final[1] if final else answer)
        return list(dict.fromkeys(filter(None, answers)))

    def _own_content(self) -> str | list[Message]:
        key = next((key for key in ("prompt", "messages", "question", "input") if self._has(key)), None)
        if key is None:
            raise InputError("the prompt is empty. Write it, or remove the row.")
        if key == "messages" or isinstance(self._cells[key], list):
            return read_chat(self._decoded(self._take(key)), self._left_out)
        text = self._text(key)
        if key != "question":
            return text
        parts = self._text("context"), text, self._text("input")
        text = "\n\n".join(filter(None, parts))
        if self._has("A") and self._has("B"):
            last = max(place for place, letter in enumerate(LETTERS, 1) if self._has(letter))
            self.options = [self._text(letter).strip() for letter in LETTERS[:last]]
        else:
            self.options = self._texts("choices")
        return with_options(text, self.options) if self.options else text

    def _has(self, key: str) -> bool:
        cell = self._cells.get(key)
        return bool(cell.strip()) if isinstance(cell, str) else cell is not None and cell == cell  # not NaN

    def _take(self, key: str) -> Any:
        if not self._has(key):
            return None
        self._used.add(key)
        return self._cells[key]

    def _text(self, key: str) -> str:
        return _as_text(self._take(key), key)

    def _texts(self, key: str) -> list[str]:
        cell = self._take(key)
        if self._untyped and isinstance(cell, str) and (listed := listed_strings(cell.strip())) is not None:
            cell = list(listed)
        elif key == "choices" or (isinstance(cell, str) and re.match(r"""\{["']""", cell) and "text" in cell):
            cell = self._decoded(cell)
        if isinstance(cell, dict):  # as SQuAD and ARC have them, or by letter
            cell = list(cell.values()) if "".join(cell) == LETTERS[: len(cell)] else cell.get("text", cell)
        items = [] if cell is None else cell if isinstance(cell, list) else [cell]
        return [_as_text(item, key).strip() for item in items]

    def _decoded(self, cell: Any) -> Any:
        """A list or an object that is written out in a cell, as JSON or as pandas prints it."""
        for decode in (msgspec.json.decode, ast.literal_eval) if isinstance(cell, str) else ():
            with contextlib.suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return decode(cell.strip())
        return cell


def _as_text(cell: object, key: str) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if not isinstance(cell, str | int | float | None):
        raise InputError(f"{shown(str(cell))} cannot be read as {key}. Write it as text.")
    return "" if cell is None else str(cell)
