"""A Word document: its body, then its notes, comments, headers and footers."""

import io
import re
import zipfile
from xml.parsers import expat

from spanmill.archive.items import Extracted

NAME = expat.EXPAT_VERSION.replace("_", " ")
ORDER = ("document", "footnotes", "endnotes", "comments", "header", "footer")
PART = re.compile(rf"word/({'|'.join(ORDER)})\d*\.xml")
# Tracked deletions, the second copy of a text box, tab stops, and phonetic guides.
UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rt"}
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def text_parts(package: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The members that hold text, in reading order. `unpack` checks their sizes against the limits."""
    found = [(match[1], part) for part in package.infolist() if (match := PART.fullmatch(part.filename))]
    return [part for role in ORDER for its_role, part in found if its_role == role]


def extract(data: bytes) -> Extracted:
    reader = _Reader()
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = text_parts(package)
        if not parts:
            raise ValueError("it has no word/document.xml")
        for part in parts:
            parser = expat.ParserCreate(namespace_separator=" ")
            parser.buffer_text = True
            parser.StartDoctypeDeclHandler = _refuse_doctype
            parser.StartElementHandler = reader.start
            parser.EndElementHandler = reader.end
            parser.CharacterDataHandler = reader.characters
            with package.open(part) as stream:
                parser.ParseFile(stream)
    note = "Embedded content was not read. Save the document again in Word." if reader.embeds else None
    return Extracted("\n\n".join(filter(None, reader.paragraphs)), note=note)


def _refuse_doctype(*_: object) -> None:
    raise ValueError("it has a DTD, which Word does not allow")


class _Reader:
    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        # Each open paragraph's place and pieces. A text box opens one in the middle of another.
        self.open: list[tuple[int, list[str]]] = []
        self.unseen = 0
        self.in_text = False
        self.embeds = False

    def start(self, name: str, _: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        if self.unseen or tag in UNSEEN:
            self.unseen += 1
        elif tag == "t":
            self.in_text = True
        elif tag == "p":
            self.open.append((len(self.paragraphs), []))
            self.paragraphs.append("")
        elif tag in CHARACTERS and self.open:
            self.open[-1][1].append(CHARACTERS[tag])
        elif tag == "altChunk":
            self.embeds = True

    def end(self, name: str) -> None:
        self.in_text = False
        if self.unseen:
            self.unseen -= 1
        elif name.rpartition(" ")[2] == "p":
            place, pieces = self.open.pop()
            self.paragraphs[place] = "".join(pieces).strip()

    def characters(self, text: str) -> None:
        if self.in_text and self.open:
            self.open[-1][1].append(text)
