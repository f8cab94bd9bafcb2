"""One endpoint's spending, pace and requests in flight, over all processes and runs of this machine."""

import fcntl
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from spanmill.errors import SpanmillError
from spanmill.files import digest_json
from spanmill.taggers.llm.database import Database
from spanmill.taggers.llm.endpoint import Endpoint

Tokens = tuple[int, int]  # of a prompt and of its reply


class OverCap(SpanmillError):
    pass


class Ledger:
    """A request is booked at the most that it can cost before it is sent, and corrected once it is back.

    So the cap covers requests in flight, and those of a process that was killed.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.account = endpoint, digest_json([endpoint.prefix, endpoint.address])[:16]
        self.database = Database("spending", "account TEXT PRIMARY KEY, tokens INT, cost REAL, resume REAL")
        with self.database.transaction() as sql:
            sql.execute("INSERT OR IGNORE INTO spending VALUES (?, 0, 0, 0)", [self.account])

    def book(self, most: Tokens) -> float:
        """Returns 0 if the request is booked, or else the seconds until its turn may come."""
        rate = self.endpoint.requests_per_minute
        with self.database.transaction() as sql:
            tokens, cost, resume = sql.execute(_READ, [self.account]).fetchone()
            self._check(tokens, cost, most)
            if resume > (now := time.time()):
                return resume - now
            sql.execute(
                _ADD, [sum(most), self.endpoint.cost(*most), now + 60 / rate if rate else 0, self.account]
            )
        return 0

    def correct(self, booked: Tokens, used: Tokens) -> None:
        cost = self.endpoint.cost(*used) - self.endpoint.cost(*booked)
        with self.database.transaction() as sql:
            sql.execute(_ADD, [sum(used) - sum(booked), cost, 0, self.account])

    def pause(self, seconds: float) -> None:
        with self.database.transaction() as sql:
            sql.execute(_ADD, [0, 0, time.time() + seconds, self.account])

    def spent(self) -> tuple[int, float]:
        with self.database.transaction() as sql:
            return sql.execute(_READ, [self.account]).fetchone()[:2]

    @contextmanager
    def holding(self, slots: Iterable[int]) -> Iterator[None]:
        """A request in flight holds a slot. The system frees those of a process that dies."""
        with ExitStack() as held:
            for slot in slots:
                file = held.enter_context(
                    self.database.path.with_name(f"{self.account}-{slot}.lock").open("a")
                )
                fcntl.flock(file, fcntl.LOCK_EX)  # FileLock polls, so a busy process would starve the others
            yield

    def _check(self, tokens: int, cost: float, most: Tokens) -> None:
        endpoint = self.endpoint
        for name, spent, more, cap in (
            ("MAX_TOKENS", tokens, sum(most), endpoint.token_cap),
            ("MAX_COST", cost, endpoint.cost(*most), endpoint.max_cost),
        ):
            if cap is not None and spent + more > cap:
                raise OverCap(
                    f"{endpoint.host}: stopped at the spending cap, {name}. All runs have used "
                    f"{spent:,.10g} of {cap:,.10g}, and the next request may take {more:,.10g}. To go on, "
                    f"raise {endpoint.prefix}{name} and run again. The replies so far are kept."
                )


_READ = "SELECT tokens, cost, resume FROM spending WHERE account = ?"
_ADD = "UPDATE spending SET tokens = tokens + ?, cost = cost + ?, resume = max(resume, ?) WHERE account = ?"
