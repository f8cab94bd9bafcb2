"""Finds and lists what is behind a URL."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from spanmill.archive.items import is_litter, without_secrets
from spanmill.errors import SpanmillError


def open_url(url: str) -> tuple[str, str, Any]:
    """Its name, its path on its fsspec file system, and that file system."""
    import fsspec

    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise _unreadable(without_secrets(url), error) from None
    # A name holds no password and no signed query. In a bucket, `?` and `#` are part of a key.
    path = parts.path if parts.scheme in ("http", "https") else url.partition(f"://{parts.netloc}")[2]
    name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}".rstrip("/")
    try:
        remote, location = fsspec.url_to_fs(url)
        remote.invalidate_cache()
        remote.info(location)
    except Exception as error:  # each file system has its own types
        raise _unreadable(name, error) from None
    return name, location.rstrip("/"), remote


def list_remote(name: str, location: str, remote: Any) -> Iterator[tuple[str, int]]:
    """The path and the size of each file."""
    try:
        found = remote.find(location, detail=True)
    except Exception as error:  # each file system has its own types
        raise _unreadable(name, error) from None
    remote.invalidate_cache()  # or it would hold the listing for the whole run
    for path, facts in found.items():
        marks_a_folder = path.endswith("/")
        if not marks_a_folder and not is_litter(path.removeprefix(location)):
            yield path, facts.get("size") or 0  # a web server need not say


def _unreadable(name: str, error: Exception) -> SpanmillError:
    cause = "nothing is there" if isinstance(error, FileNotFoundError) else without_secrets(error)
    return SpanmillError(f"{name}: cannot be read ({cause}). Check the address and your access.")
