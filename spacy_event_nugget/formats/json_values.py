"""Parse JSON and take values from it, with errors that say what is wrong and where."""

import json
import re
from typing import Any, TypeVar

from ..errors import InputError, shown
from .reading import require_utf8

T = TypeVar("T")

_KINDS = {str: "a string", int: "a whole number", float: "a number", list: "a list", dict: "an object"}
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_json(text: str, place: str) -> Any:
    try:
        value = json.loads(require_utf8(text, place))
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except InputError:
        raise
    except json.JSONDecodeError as error:
        spot = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        raise InputError(f"{place}, {spot}", f"this is not valid JSON: {error.msg.removesuffix(' at')}.") from None
    except UnicodeEncodeError:
        raise InputError(place, "a \\u escape gives half of a character (a lone surrogate).") from None
    except (RecursionError, ValueError):
        raise InputError(place, "this JSON is nested too deeply, or has a number that is too long.") from None
    return value


def as_kind(value: Any, kind: type[T], name: str, place: str) -> T:
    # Data frames write whole numbers as 7.0, and JSON itself writes 1.0 as 1.
    if (kind is int and type(value) is float and value.is_integer()) or (kind is float and value in (0, 1)):
        value = value if type(value) is bool else kind(value)  # type: ignore[call-arg]
    if type(value) is not kind:
        raise InputError(place, f"{name} must be {_KINDS[kind]}, not {shown(value)}.")
    return value


def required(record: Any, key: str, kind: type[T], place: str) -> T:
    if not isinstance(record, dict):
        raise InputError(place, f'expected an object with the key "{key}", not {shown(record)}.')
    if key not in record:
        raise InputError(place, f'the key "{key}" is missing. The keys here are {shown(list(record))}.')
    return as_kind(record[key], kind, f'"{key}"', place)


def optional(record: Any, key: str, kind: type[T], place: str) -> T | None:
    return None if isinstance(record, dict) and record.get(key) is None else required(record, key, kind, place)


def offset_pair(value: Any, name: str, place: str) -> tuple[int, int]:
    if not isinstance(value, list) or len(value) != 2:
        raise InputError(place, f"{name} must be [start, end], not {shown(value)}.")
    return as_kind(value[0], int, "an offset", place), as_kind(value[1], int, "an offset", place)
