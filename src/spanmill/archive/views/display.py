"""Renders a document for a terminal or a browser, piece by piece, since it may be very long."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files

from spanmill.archive.views.document import Document
from spanmill.archive.views.layout import Close, Open, Page, lay_out
from spanmill.escaping import visible, visible_lines

# The usual labels keep their colour from one document to the next.
USUAL_LABELS = ("PER", "ORG", "LOC", "MISC")
ANSI_COLOURS = (36, 33, 32, 35, 34, 31)
HUES = (200, 40, 130, 290, 0, 240, 75, 170, 325, 20)


def terminal(document: Document, *, colour: bool) -> Iterator[str]:
    """Entities read `[Orla Venn|PER]`, so nothing is lost without colour."""
    counts = document.label_counts()
    numbers = _colour_numbers(counts)
    codes = {label: f"\x1b[1;{ANSI_COLOURS[n % len(ANSI_COLOURS)]}m" for label, n in numbers.items()}
    styles = ["\x1b[0m"]  # a stack: after a nested entity, the outer one's colour returns
    legend = ", ".join(f"{label} {count:,}" for label, count in counts.items()) or "no entities"
    summary = (
        f"{document.outcome().rstrip('.')}, {legend}" if document.status == "tagged" else document.outcome()
    )
    yield f"{visible(document.source)}\n{visible(summary)}\n"
    if not document.text:
        return
    yield "\n"
    at_line_start = True
    for piece in lay_out(document):
        match piece:
            case Page(number):
                shown = ("" if at_line_start else "\n") + f"--- page {number} ---\n"
            case Open(mark, resumed):
                styles.append(codes[mark.label])
                shown = (styles[-1] if colour else "") + ("[…" if resumed else "[")
            case Close(mark, unfinished):
                styles.pop()
                shown = f"{'…' if unfinished else ''}|{visible(mark.label)}]" + (styles[-1] if colour else "")
            case _:
                shown = visible_lines(piece)
        if shown:
            at_line_start = shown.endswith("\n")
            yield shown
    if not at_line_start:
        yield "\n"


def html(document: Document) -> Iterator[str]:
    """One page that needs no other file and runs no script."""
    from jinja2 import Environment

    environment = Environment(autoescape=True, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["visible"] = visible
    template = environment.from_string(files(__package__).joinpath("page.html.jinja").read_text("utf-8"))
    counts = document.label_counts()
    colours = {label: number % len(HUES) for label, number in _colour_numbers(counts).items()}
    body = _marked_up(document, colours)
    return template.generate(document=document, counts=counts, colours=colours, hues=HUES, body=body)


def _marked_up(document: Document, colours: dict[str, int]) -> Iterator[str]:
    labels = {label: escape(visible(label)) for label in colours}
    for piece in lay_out(document):
        match piece:
            case Page(number):
                yield f'<span class="page" id="page-{number}">page {number}</span>'
            case Open(mark):
                score = "" if mark.score is None else f", score {mark.score:.2f}"
                title = f"{labels[mark.label]}{score}, {mark.start}:{mark.end}"
                yield f'<mark class="c{colours[mark.label]}" title="{title}">'
            case Close(mark, unfinished):
                yield "</mark>" if unfinished else f"<small>{labels[mark.label]}</small></mark>"
            case _:
                yield escape(visible_lines(piece))


def _colour_numbers(counts: dict[str, int]) -> dict[str, int]:
    usual = {label: number for number, label in enumerate(USUAL_LABELS) if label in counts}
    free = (number for number in range(len(counts)) if number not in usual.values())
    return usual | dict(zip((label for label in counts if label not in usual), free))
