"""Checks YAML against a dataclass. An unknown key is an error that suggests the right one."""

from collections.abc import Sequence
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError
from ruamel.yaml import YAML, YAMLError

from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import atomic, read_text

T = TypeVar("T")


def read_yaml(path: Path) -> Any:
    """With DVC's own parser, so that both read params.yaml alike."""
    try:
        return YAML(typ="safe").load(read_text(path))
    except YAMLError as error:
        line = f":{mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        # It misquotes the values of a repeated key.
        cause = str(getattr(error, "problem", error)).partition(" with value")[0]
        raise SpanmillError(f"{path}{line}: not valid YAML: {cause}") from None
    except (ValueError, KeyError) as error:  # such as the date 2020-13-45
        raise SpanmillError(
            f"{path}: a value is not what it looks like ({error}). Put it in quotes."
        ) from None


def write_yaml(path: Path, value: Any) -> None:
    with atomic(path) as scratch:
        YAML().dump(value, scratch)


def parse(kind: type[T], value: Any, where: str) -> T:
    """Build `kind` from plain data. `where` starts the message if that fails."""
    try:
        return _adapter(cast(Any, kind)).validate_python([value])[0]
    except ValidationError as error:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        problem = min(error.errors(), key=lambda e: e["type"] != "unexpected_keyword_argument")
    location, cause = problem["loc"][1:], problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "unexpected_keyword_argument":
        location, cause = location[:-1], unknown_name("key", str(location[-1]), _keys_at(kind, location[:-1]))
    elif problem["type"] == "dataclass_type":
        cause = "expected keys and values. Write {} for the defaults."
    elif problem["type"] not in ("missing", "value_error"):
        cause = f"{cause}, not {problem['input']!r}."
    raise SpanmillError(": ".join(filter(None, [where, ".".join(map(str, location)), cause])))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # A dataclass takes no configuration of its own, but inherits that of a list around it.
    return TypeAdapter(list[kind], config=ConfigDict(extra="forbid"))


def _keys_at(kind: Any, location: Sequence[int | str]) -> list[str]:
    for step in location:
        if is_dataclass(kind):
            kind = get_type_hints(kind)[str(step)]
        else:
            kind = get_args(kind)[1 if get_origin(kind) is dict else 0]
        if type(None) in get_args(kind):
            kind = get_args(kind)[0]
    return list(get_type_hints(kind))
