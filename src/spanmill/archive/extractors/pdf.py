"""The text layer of a PDF, and the offset at which each page begins."""

import ctypes
import re
import unicodedata
from contextlib import closing
from itertools import accumulate, pairwise
from statistics import median_low

import pypdfium2 as pdfium

from spanmill.archive.items import Extracted, Refused

NAME = f"pypdfium2 {pdfium.PYPDFIUM_INFO}"
LIGATURE = re.compile("[\ufb00-\ufb06]")
# PDFium puts U+FFFE in place of a hyphen and the line end after it.
HYPHENATION = re.compile("\ufffe|\xad\n?")
PARAGRAPH_GAP = 1.3  # times the page's usual distance between lines
CELL_GAP = 1.5  # times the height of the font
BEFORE_A_NAME = re.compile(r"(?<=\S) +(?=[^a-z\s])")  # measuring every gap would take most of the time
LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def extract(data: bytes) -> Extracted:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in LOCKED:
            reason = "This PDF is encrypted. Save a copy without the password."
            raise Refused("failed", reason) from None
        raise
    pages, damaged = [], []
    with closing(document):
        for index in range(len(document)):
            try:
                pages.append(_page_text(document, index))
            except pdfium.PdfiumError:
                pages.append("")
                damaged.append(index + 1)
    if not any(pages):
        if damaged:
            raise ValueError("its pages cannot be loaded")
        raise Refused("no_text", "This PDF has no text layer. If it is a scan, it needs OCR.")
    blank = sorted({number for number, page in enumerate(pages, 1) if not page}.difference(damaged))
    notes = [_about(blank, "No text layer (a scan needs OCR)"), _about(damaged, "Corrupt content")]
    pages = [_ended(page, following) for page, following in pairwise(pages)] + pages[-1:]
    starts = [0, *accumulate(map(len, pages[:-1]))]
    return Extracted("".join(pages), page_starts=starts, note=" ".join(filter(None, notes)) or None)


def _page_text(document: pdfium.PdfDocument, index: int) -> str:
    with closing(document[index]) as page, closing(page.get_textpage()) as layer:
        text = _with_paragraphs(layer)
    text = LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return HYPHENATION.sub(_hyphen, text).strip()


def _with_paragraphs(layer: pdfium.PdfTextPage) -> str:
    """A PDF has only lines. A wide gap between two is what keeps a heading out of the next sentence."""
    lines, heights, position = [], [], 0
    for line in layer.get_text_range(errors="replace").split("\r\n"):
        units = len(line.encode("utf-16-le")) // 2
        if line.strip():
            lines.append(_with_cells(layer, line, position).strip())
            heights.append((_baseline(layer, position), _baseline(layer, position + units - 1)))
        position += units + 2
    gaps = [above[1] - below[0] for above, below in pairwise(heights)]
    usual = median_low([gap for gap in gaps if gap > 1] or [0])
    ends = ["\n\n" if gap > PARAGRAPH_GAP * usual > 0 else "\n" for gap in gaps]
    return "".join(line + end for line, end in zip(lines, [*ends, ""]))


def _with_cells(layer: pdfium.PdfTextPage, line: str, position: int) -> str:
    """A table's row is one line too. Only the gap keeps a name in one cell from joining that in the next."""

    def separator(space: re.Match[str]) -> str:
        at = position + len(line[: space.start()].encode("utf-16-le")) // 2
        before, after = _box(layer, at - 1), _box(layer, at + len(space[0]))
        return "\n\n" if after.left - before.right > CELL_GAP * (after.top - after.bottom) > 0 else space[0]

    return BEFORE_A_NAME.sub(separator, line)


def _box(layer: pdfium.PdfTextPage, position: int) -> pdfium.raw.FS_RECTF:
    box, index = pdfium.raw.FS_RECTF(), pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, position)
    pdfium.raw.FPDFText_GetLooseCharBox(layer, index, box)
    return box


def _baseline(layer: pdfium.PdfTextPage, position: int) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, position)
    pdfium.raw.FPDFText_GetCharOrigin(layer, index, x, y)
    return y.value


def _hyphen(found: re.Match[str]) -> str:
    text, start, end = found.string, found.start(), found.end()
    if found[0] != "\ufffe" or _is_one_word(text[start - 1 : start], text[end : end + 1]):
        return ""
    return "-"


def _is_one_word(before: str, after: str) -> bool:
    """Lis-bon and LIS-BON are, but Brell-Ostin and COVID-19 keep their hyphens."""
    return before.isalpha() and (after.islower() or (before.isupper() and after.isupper()))


def _ended(page: str, following: str) -> str:
    """A page ends like any line, because a sentence or even a word may go on overleaf."""
    if page.endswith("-") and page[-2:-1].isalpha() and following:
        return page[:-1] if _is_one_word(page[-2], following[0]) else page
    return page + "\n"


def _about(numbers: list[int], problem: str) -> str:
    pages = "pages" if len(numbers) > 1 else "page"
    return f"{problem} on {pages} {', '.join(map(str, numbers))}." if numbers else ""
