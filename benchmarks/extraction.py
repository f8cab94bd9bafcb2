"""Speed and fidelity of the extractors and their peers, on documents made from a corpus.

Peers that are not installed are left out: pip install pypdf pdfminer.six docx2python
"""

import io
import re
import textwrap
import time
from difflib import SequenceMatcher
from html import escape
from importlib import import_module
from importlib.util import find_spec

import docx
from reportlab.pdfgen.canvas import Canvas

import spanmill
from spanmill.archive.extractors import extract
from spanmill.archive.items import Item

DOCUMENTS, PARAGRAPHS, SENTENCES = 40, 20, 4
WORDS = re.compile(r"\S+")

PEERS = {
    "pdf": {
        "pypdf": lambda m, data: "\n".join(p.extract_text() for p in m.PdfReader(io.BytesIO(data)).pages),
        "pdfminer.high_level": lambda m, data: m.extract_text(io.BytesIO(data)),
    },
    "html": {
        "lxml.html": lambda m, data: " ".join(m.fromstring(data).itertext()),
        "bs4": lambda m, data: m.BeautifulSoup(data, "html.parser").get_text(" "),
    },
    "docx": {
        "docx": lambda m, data: "\n".join(map(block_text, m.Document(io.BytesIO(data)).iter_inner_content())),
        "docx2python": lambda m, data: m.docx2python(io.BytesIO(data)).text,
    },
}


def block_text(block):
    return block.text if hasattr(block, "text") else "\n".join(c.text for r in block.rows for c in r.cells)


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)["test"]
    sentences = [" ".join(sentence.tokens) for sentence in corpus.sentences()]
    documents = chunks([" ".join(chunk) for chunk in chunks(sentences, SENTENCES)], PARAGRAPHS)[:DOCUMENTS]
    truths = [WORDS.findall(" ".join(paragraphs)) for paragraphs in documents]
    print(f"{len(documents)} documents, {sum(map(len, truths)):,} words of {arguments.corpus}")
    for kind, write in {"pdf": as_pdf, "html": as_html, "docx": as_docx}.items():
        files = list(map(write, documents))
        measure(
            f"{kind}: spanmill", lambda data, kind=kind: extract(Item("", kind, data)).text, files, truths
        )
        for name, read in PEERS[kind].items():
            if find_spec(name.partition(".")[0]):
                module = import_module(name)
                measure(f"{kind}: {name}", lambda data, m=module, read=read: read(m, data), files, truths)


def measure(title, read, files, truths):
    read(files[0])
    seconds = []
    for _ in range(3):
        started = time.process_time()
        texts = list(map(read, files))
        seconds.append(time.process_time() - started)
    pairs = (SequenceMatcher(None, a, WORDS.findall(b), autojunk=False) for a, b in zip(truths, texts))
    whole = sum(block.size for pair in pairs for block in pair.get_matching_blocks())
    words = sum(map(len, truths))
    print(f"{title:<28}{words / sorted(seconds)[1]:>12,.0f} words/s  {whole / words:7.2%} whole and in order")


def chunks(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def as_pdf(paragraphs):
    """A long word that ends a line is hyphenated."""
    lines = []
    for paragraph in paragraphs:
        text = "\n".join(textwrap.wrap(paragraph, 70, break_on_hyphens=False))
        lines += [*re.sub(r"([a-z]{4})([a-z]{4})\n", r"\1-\n\2 ", text).splitlines(), ""]
    out = io.BytesIO()
    canvas = Canvas(out)
    for page in chunks(lines, 50):
        for number, line in enumerate(page):
            canvas.drawString(60, 780 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def as_html(paragraphs):
    """Each paragraph begins with a bold letter."""
    body = "".join(f"<p><b>{escape(text[0])}</b>{escape(text[1:])}</p>" for text in paragraphs)
    return f'<html><head><meta charset="utf-8"></head><body>{body}</body></html>'.encode()


def as_docx(paragraphs):
    """The last paragraph but one is a tracked insertion, and the last is in a table."""
    document, out = docx.Document(), io.BytesIO()
    added = [document.add_paragraph(text) for text in paragraphs[:-1]]
    for paragraph in added[-1:]:
        insertion = docx.oxml.OxmlElement("w:ins")
        insertion.append(paragraph.runs[0].element)
        paragraph._p.append(insertion)
    document.add_table(1, 1).cell(0, 0).text = paragraphs[-1]
    document.save(out)
    return out.getvalue()
