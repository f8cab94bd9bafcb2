"""The docs against the command line and the Python API. Nothing is run."""

import re
import shlex
from contextlib import suppress
from itertools import takewhile

import click
import pytest

import spanmill
from spanmill.cli import main


def commands(group=main, prefix=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from commands(command, f"{name} ") if isinstance(command, click.Group) else [prefix + name]


def command_lines(page):
    """The words after `spanmill`, up to a pipe or a comment. Brackets mark options that may be left out."""
    for block in re.findall(r"^ *```(?:console|sh)\n(.*?)```", page, re.DOTALL | re.MULTILINE):
        for line in re.findall(r"(?m)(?:^ *\$? *|&& )(?:\w+=\S+ )*spanmill (.*)", block.replace("\\\n", "")):
            words = shlex.split(re.sub(r"\[(--[^]]*)]", r"\1", line), comments=True)
            yield list(takewhile(lambda word: word not in ("|", ">", "2>", "&", "&&"), words))


def parse(words, command=main):
    with suppress(click.exceptions.Exit):  # after --help or --version
        while isinstance(command, click.Group) and not words[0].startswith("-"):
            _, command, words = command.resolve_command(click.Context(command), words)
        command.make_context("spanmill", words)


def test_the_reference_lists_exactly_the_commands(root):
    table = (root / "docs/commands.md").read_text().partition("\n## ")[0]
    assert sorted(re.findall(r"(?m)^\| `(lineage \w+|\w+)", table)) == sorted(commands())


def test_every_documented_command_line_parses(root):
    pages = [root / "README.md", *sorted(root.glob("docs/*.md"))]
    lines = [(page.name, words) for page in pages for words in command_lines(page.read_text())]
    faults = []
    for page, words in lines:
        try:
            parse(words)
        except click.UsageError as error:
            faults.append(f"{page}: spanmill {shlex.join(words)}: {error.format_message()}")
    assert len(lines) > 50 and faults == []


@pytest.mark.parametrize("line", ["trian x", "check x --tager crf", "evaluate m", "lineage verify a b"])
def test_a_wrong_line_would_be_noticed(line):
    (words,) = command_lines(f"```console\n$ spanmill {line}  # a remark\n```")
    with pytest.raises(click.UsageError):
        parse(words)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_its_heading(root):
    broken = []
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
        for name, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_the_python_page_has_every_public_name(root):
    page = (root / "docs/python.md").read_text()
    assert [name for name in spanmill.__all__ if not re.search(rf"`(spanmill\.)?{name}[(`]", page)] == []
    assert all(getattr(spanmill, name) for name in spanmill.__all__)
