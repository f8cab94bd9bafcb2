"""Reads and writes rules files. YAML's nodes are read, not its values, so `NO` and `007` stay text."""

import re
from collections.abc import Iterable, Iterator, Sequence

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from spanmill.errors import SpanmillError, unknown_name
from spanmill.taggers.rules.atoms import atoms_of
from spanmill.taggers.rules.rule import AFFIXES, GAZETTEERS, KINDS, NAMES, PATTERNS, Rule

_QUOTE = "Put it in 'single quotes'"
_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


class RulesFile:
    def __init__(self, text: str, name: str) -> None:
        """`name` starts its messages."""
        self.text, self.name = text, name
        self._lines = _LINE_END.split(text)
        self.rules: list[Rule] = []
        sections = list(map(self._types, self._documents()))
        for number, types in enumerate(sections):
            self._section = number
            self.rules += (rule for label, node in types for rule in self._of_type(self._text(label), node))
        if not any(sections):
            raise SpanmillError(f"{name}: there are no rules here. Write some, as in `ORG: [Tarn Foods]`.")

    def _documents(self) -> list[Node]:
        for number, line in enumerate(self._lines if _UNPRINTABLE.search(self.text) else [], 1):
            if found := _UNPRINTABLE.search(line):
                raise SpanmillError(
                    f"{self.name}:{number}: YAML forbids the character {found[0]!r}. Remove it."
                )
        try:
            return list(yaml.compose_all(self.text, yaml.CBaseLoader))
        except yaml.MarkedYAMLError as error:
            marks = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark]
            since = f", in what starts on line {marks[-1]}" if marks[-1] != marks[0] else ""
            raise SpanmillError(
                f"{self.name}:{marks[0]}: not valid YAML ({error.problem}{since}). Indent with spaces, "
                "and put an entry that has marks such as : [ { * @ in 'single quotes'."
            ) from None

    def _types(self, document: Node) -> list[tuple[Node, Node]]:
        if not (isinstance(document, MappingNode) or _is_empty(document)):
            raise self._error(document, "expected a type with its rules, as in `ORG: [Tarn Foods]`.")
        return document.value or []

    def _of_type(self, label: str, node: Node) -> Iterator[Rule]:
        if not isinstance(node, MappingNode):
            yield from self._of_kind(label, NAMES, node)
            return
        for key, entries in node.value:
            if (kind := self._text(key)) not in KINDS:
                raise self._error(key, unknown_name("kind of rule", kind, KINDS))
            yield from self._of_kind(label, kind, entries)

    def _of_kind(self, label: str, kind: str, node: Node) -> Iterator[Rule]:
        named = kind in GAZETTEERS
        for entry in [node] if named and isinstance(node, MappingNode) else self._list(node):
            if not (named and isinstance(entry, MappingNode)):
                yield self._rule(label, kind, entry)
                continue
            for name, synonyms in entry.value:
                if isinstance(synonyms, ScalarNode) and synonyms.value:
                    raise self._error(
                        name, f"is this one name? {_QUOTE}, or else its synonyms in [brackets]."
                    )
                yield (rule := self._rule(label, kind, name))
                yield from (self._rule(label, kind, synonym, rule.text) for synonym in self._list(synonyms))

    def _rule(self, label: str, kind: str, node: Node, synonym_of: str | None = None) -> Rule:
        text = self._text(node)
        if kind in AFFIXES and len(atoms_of(text := text.strip("-"))) != 1:
            raise self._error(node, "an affix is part of one word. Use `patterns` for anything more.")
        if kind == PATTERNS and "\b" in text:
            raise self._error(node, f"in double quotes, \\b is a backspace. {_QUOTE}.")
        return Rule(label, kind, text, synonym_of, self._place(node), self._section)

    def _list(self, node: Node) -> list[Node]:
        if not (isinstance(node, SequenceNode) or _is_empty(node)):
            raise self._error(node, "expected a list: [a, b], or lines that start with a dash and a space.")
        return node.value or []

    def _text(self, node: Node) -> str:
        """Refuses what YAML would quietly read as less than was typed."""
        if not isinstance(node, ScalarNode):
            raise self._error(node, f"expected text, but YAML reads this as a list or a map. {_QUOTE}.")
        start, end = node.start_mark, node.end_mark
        if self._lines[start.line].startswith(("&", "!"), start.column):
            raise self._error(node, f"YAML drops a first word that starts with & or !. {_QUOTE}.")
        if not node.value.strip():
            raise self._error(node, "this entry is empty. Remove it, or quote it if it starts with #.")
        if not node.style and start.line != end.line:
            raise self._error(node, "this entry runs on into the next line. Add a comma, or a dash there.")
        if not node.style and re.match(r"\s+#[^\s#]", self._lines[end.line][end.column : end.column + 80]):
            raise self._error(
                node, f"YAML drops all from # on. {_QUOTE}, or put a space after a comment's #."
            )
        return node.value.strip()

    def _place(self, node: Node) -> str:
        return f"{self.name}:{node.start_mark.line + 1}"

    def _error(self, node: Node, message: str) -> SpanmillError:
        return SpanmillError(f"{self._place(node)}: {message}")


def _is_empty(node: Node) -> bool:
    return node.value == ""


def as_yaml(rules: Sequence[Rule], labels: Iterable[str] = ()) -> str:
    """`labels` come first, also those without a rule."""
    types: dict[str, dict[str, list[str]]] = {label: {} for label in labels}
    for rule in sorted(rules, key=lambda rule: (rule.rank, rule.text)):
        types.setdefault(rule.label, {}).setdefault(rule.kind, []).append(rule.text)
    return yaml.dump(types, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=-1)
