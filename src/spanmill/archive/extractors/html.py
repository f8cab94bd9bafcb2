"""All the text of a web page, with a blank line between blocks."""

import re
from importlib.metadata import version

from bs4.dammit import EncodingDetector
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from spanmill.archive.extractors.characters import decode_declared
from spanmill.archive.items import Extracted

NAME = f"selectolax {version('selectolax')}"
UNSEEN = ["script", "style", "template", "iframe", "noembed", "noframes", "rt", "rp"]
BLOCKS = (
    "address, article, aside, blockquote, button, caption, center, dd, details, dialog, div, dl, dt, "
    "fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, "
    "menu, nav, ol, option, p, pre, section, summary, table, td, text, textarea, th, title, tr, ul"
)
# Marks the line ends to keep while whitespace is collapsed. The parser leaves no NUL in a page's own text.
BREAK = "\0"
SPACES = re.compile(r" {2,}")
BLANK_LINES = re.compile(r"\n\s*\n")


def extract(data: bytes) -> Extracted:
    charset = EncodingDetector.find_declared_encoding(data, is_html=True)
    if charset and charset.startswith("utf-16"):  # untrue, since the declaration was legible as ASCII
        charset = None
    return Extracted(visible_text(decode_declared(data, charset)))


def visible_text(markup: str) -> str:
    page = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    page.strip_tags(UNSEEN)
    for node in page.css("br"):
        node.insert_before(BREAK)
    for node in page.css(BLOCKS):
        node.insert_before(2 * BREAK)
        node.insert_after(2 * BREAK)
    for node in page.css("pre, textarea"):
        _keep_lines(node)
    text = page.root.text() if page.root else ""
    for space in "\t\n\f\r":
        text = text.replace(space, " ")
    lines = (line.strip(" ") for line in SPACES.sub(" ", text).split(BREAK))
    return BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()


def _keep_lines(block: LexborNode) -> None:
    for node in [node for node in block.traverse(include_text=True) if node.is_text_node]:
        node.replace_with(node.text().replace("\n", BREAK))
