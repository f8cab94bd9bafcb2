"""Fill the templates. Each format escapes every value, so that a user's names stay text."""

import html
import re
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from spanmill.report.blocks import Cell

# An underscore inside a word, as in ncbi_disease, is no emphasis and reads better unescaped.
MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|~$&#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?!\d)|(?<=:)[+-](?=1:)")
MARKDOWN_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
LATEX_SPECIAL = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[]*"}  # these would extend the \\ before them
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$", "–": "--"}
)


def plain(text: str) -> str:
    """One line without control characters, which no format can be trusted with."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+", " ", text).strip()


def escape_html(text: str) -> str:
    return html.escape(plain(text))


def escape_markdown(text: str) -> str:
    return MARKDOWN_NUMBERED.sub(r"\1\\\2", MARKDOWN_SPECIAL.sub(r"\\\g<0>", plain(text)))


def escape_latex(text: str) -> str:
    return plain(text).translate(LATEX_SPECIAL)


ESCAPES: dict[str, Callable[[str], str]] = {
    ".html": escape_html,
    ".md": escape_markdown,
    ".tex": escape_latex,
}


def render(file_name: str, **values: object) -> str:
    """Fill the template of the file with this name."""
    escape = ESCAPES[Path(file_name).suffix]
    environment = Environment(
        loader=PackageLoader("spanmill.report"),
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else Markup(escape(str(value))),
        autoescape=True,  # escapes nothing after `finalize`, but marks the output of macros as finished
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["cell"] = lambda value: value if isinstance(value, Cell) else Cell(value)
    environment.filters["html"] = lambda text: Markup(escape_html(text))
    return environment.get_template(f"{file_name}.jinja").render(values)
