"""A document on its way in: first as bytes, then as text."""

import re
from dataclasses import dataclass
from typing import Literal

Status = Literal["tagged", "no_text", "skipped", "failed"]
MEMBER = "!/"  # in a source, between a file and what is inside it: mail.zip!/inbox.mbox!/3!/offer.pdf
_LITTER = re.compile(r"(?:^|/)(?:\.(?:git|hg|svn|dvc|DS_Store|_.*)|__MACOSX|Thumbs\.db|~\$.*)(?:/|$)")
_SECRETS = re.compile(r"(https?://)(?:[^/\s]*@)?([^?\s]*)(?:\?\S*)?")


def is_litter(path: str) -> bool:
    """What version control, operating systems and Word leave beside the user's files."""
    return bool(_LITTER.search(path))


def without_secrets(error: object) -> str:
    """An error's words, less the password and the signed query of any address that they repeat."""
    return _SECRETS.sub(r"\1\2", str(error))


@dataclass(frozen=True)
class Refusal:
    """Why a document has no entities to show."""

    status: Status
    reason: str
    retry: bool = False  # the cause may pass, so the next run tries again


class Refused(Exception):
    """Carries a refusal out of a reader. `unpack` and `extract` catch it."""

    def __init__(self, status: Status, reason: str, *, retry: bool = False) -> None:
        super().__init__(reason)
        self.refusal = Refusal(status, reason, retry)


@dataclass(frozen=True)
class Item:
    """One document as it was found. It becomes one row of the documents table."""

    source: str
    kind: str = ""  # which extractor reads it
    data: bytes = b""
    refusal: Refusal | None = None  # if it could not even be read
    is_file: bool = False  # its data are all the bytes of an input file


@dataclass(frozen=True)
class Extracted:
    text: str = ""
    extractor: str | None = None  # the library and its version
    page_starts: list[int] | None = None  # the offset at which each page begins
    refusal: Refusal | None = None
    note: str | None = None  # what the text lacks, or what had to be guessed


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How input is read, and how much of it is accepted."""

    text_column: str | None = None
    id_column: str | None = None  # names a table's rows, which are otherwise numbered
    max_megabytes: int = 1000  # of one document
    max_depth: int = 16  # containers within containers
    max_expansion: int = 500  # unpacked bytes for each byte of a file
    timeout: float = 120.0  # seconds to extract one document, and as many again for each 10 MB
