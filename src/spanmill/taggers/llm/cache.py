"""Keeps every reply under its prompt, so that a rerun is free and the same."""

import json
from dataclasses import asdict
from typing import Any

from spanmill.files import digest_json
from spanmill.taggers.llm.database import Database
from spanmill.taggers.llm.records import Prompt, Reply


class ReplyCache:
    def __init__(self, source: Any) -> None:
        """`source` is all that a reply depends on, apart from its prompt."""
        self.source = digest_json(source)
        self.database = Database("replies", "key TEXT PRIMARY KEY, prompt TEXT, reply TEXT")

    def get(self, prompt: Prompt) -> Reply | None:
        with self.database.transaction() as sql:
            row = sql.execute("SELECT reply FROM replies WHERE key = ?", [self._key(prompt)]).fetchone()
        return Reply(**json.loads(row[0])) if row else None

    def put(self, prompt: Prompt, reply: Reply) -> None:
        """Where two processes asked the same, the first reply stands for both."""
        row = self._key(prompt), json.dumps(prompt.messages()), json.dumps(asdict(reply))
        with self.database.transaction() as sql:
            sql.execute("INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", row)

    def _key(self, prompt: Prompt) -> str:
        return digest_json([self.source, prompt.instructions, prompt.turns, prompt.schema])
