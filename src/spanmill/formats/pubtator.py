"""PubTator: a title, an abstract, and mentions whose offsets count through both."""

import re

from spanmill.formats.lines import numbered_lines
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.records import RELATIONS, Mention, Record

OPENING = re.compile(r"\s*[^|\s]+\|t\|")
_PASSAGE = re.compile(r"([^|\s]+)\|([ta])\|(.*)")


def read_pubtator(source: Source, text: str, options: ReadOptions) -> list[Record]:
    records: list[Record] = []
    mentions: list[Mention] = []
    seen: set[str] = set()
    for number, line in numbered_lines(text):
        passage, cells = _PASSAGE.match(line.lstrip()), line.strip().split("\t")
        if passage and passage[2] == "t":
            note = "its id is repeated, and each copy is read" if passage[1] in seen else ""
            records.append(Record(source, number, passage[3], mentions := [], doc_id=passage[1], note=note))
            seen.add(passage[1])
        elif not line.strip(" \t\x1a"):
            continue
        elif (passage[1] if passage else cells[0]) != records[-1].doc_id or not (passage or cells[3:]):
            raise source.error(
                number,
                f"expected the abstract of {records[-1].doc_id}, or one of its mentions: the id, start, end, "
                "text and type, with tabs between them.",
            )
        elif passage:
            records[-1] = records[-1]._replace(text=f"{records[-1].text} {passage[3]}")
        elif cells[1].isdecimal() and cells[2].isdecimal():
            mentions.append(Mention(int(cells[1]), int(cells[2]), "".join(cells[4:5]), cells[3], number))
        else:
            records[-1] = records[-1]._replace(note=records[-1].note or RELATIONS)
    return records
