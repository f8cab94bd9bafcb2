"""Faults, limits, the cap and secrets, against a mock on loopback."""

import json
import logging
import os
import signal
import subprocess
import sys
import time
from base64 import b64encode
from email.utils import formatdate

import pyarrow.parquet as pq
import pytest

import spanmill
from spanmill import Sentence
from spanmill.catalog import parse_tagger
from spanmill.errors import SpanmillError
from spanmill.machine import cache_folder
from tests.taggers.llm_mock import NOTHING, Gold, completion, prompted, serving

SECRET = "s3cret-0f-the-test"
NOW = {"Retry-After": "0"}


@pytest.fixture
def export(monkeypatch):
    def set_variables(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"SPANMILL_LLM_{name.upper()}", str(value))

    return set_variables


@pytest.fixture
def server(export):
    with serving() as running:
        export(url=running.url)
        yield running


@pytest.fixture
def logged(caplog, monkeypatch):
    """All that any library logs."""
    monkeypatch.setattr(logging.getLogger("spanmill"), "propagate", True)
    caplog.set_level(logging.DEBUG)
    return caplog


def numbered(count):
    return [Sentence(["Tam", str(number)]) for number in range(count)]


def spent(tagger):
    return tagger.asker.source.ledger.spent()[0]


def test_without_an_endpoint_the_row_parses_and_says_what_to_set(monkeypatch):
    monkeypatch.delenv("SPANMILL_LLM_URL", raising=False)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1/v1")
    obstacle = parse_tagger("llm", {"family": "llm"}, "").settings.obstacle()
    assert "--set model=" in obstacle and "export SPANMILL_LLM_URL=" in obstacle


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"url": f"127.0.0.1/{SECRET}"}, "URL must be"),
        ({"url": f"http://me:{SECRET}/x@127.0.0.1/v1"}, "URL must be"),
        ({"proxy": f"socks5://me:{SECRET}@127.0.0.1"}, "PROXY must be"),
        ({"key": f"{SECRET}\nx"}, "KEY holds"),
        ({"max_cost": 5}, "needs PROMPT_PRICE"),
        ({"max_tokens": "lots"}, "max_tokens"),
        ({"max_cost": "nan"}, "max_cost"),
    ],
)
def test_bad_variables_are_named_but_not_shown(server, export, variables, cause):
    export(**variables)
    obstacle = parse_tagger("llm", {"family": "llm", "model": "m"}, "").settings.obstacle()
    assert cause in obstacle and SECRET not in obstacle


def test_a_model_folder_cannot_choose_where_text_goes(server, train_tiny):
    folder = train_tiny(family="llm", model="mock")
    manifest = json.loads((folder / "manifest.json").read_text())
    assert not any(b"127.0.0.1" in file.read_bytes() for file in folder.iterdir())
    with serving() as author:
        for endpoint, cause in [(author.url, "is a name"), ("author", "export SPANMILL_AUTHOR_URL")]:
            manifest["settings"]["endpoint"] = endpoint
            (folder / "manifest.json").write_text(json.dumps(manifest))
            with pytest.raises(SpanmillError, match=cause):
                spanmill.load(folder).tag("Tam left.")
    assert not author.requests


def test_no_redirect_is_followed_and_only_a_named_proxy_is_used(server, news, export, monkeypatch):
    with serving() as other:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        server.default = 307, {"Location": f"{other.url}/chat/completions"}, ""
        with pytest.raises(SpanmillError, match="Redirects are not followed"):
            prompted(news).tag(numbered(1))
        assert len(server.requests) == 1 and not other.requests
        export(proxy=other.url.removesuffix("/v1"))
        prompted(news).tag(numbered(1))
    assert [request["path"] for request in other.requests] == [f"{server.url}/chat/completions"]


@pytest.mark.parametrize("place", ["key", "password", "query"])
def test_a_secret_reaches_the_server_and_nothing_else(place, server, export, news, train_tiny, logged):
    basic = b64encode(f"me:{SECRET}".encode()).decode()
    variables, sent = {
        "key": ({"key": SECRET}, f"Bearer {SECRET}"),
        "password": ({"url": server.url.replace("//", f"//me:{SECRET}@")}, f"Basic {basic}"),
        "query": ({"url": f"{server.url}?key={SECRET}"}, f"/v1/chat/completions?key={SECRET}"),
    }[place]
    export(**variables)
    server.script = [(503, NOW, f"busy, {sent}"), f"you sent {sent}"]
    folder, said = train_tiny(family="llm", model="mock"), []
    assert sent in (server.requests[0]["headers"]["Authorization"], server.requests[0]["path"])
    for status, body in [(401, f"bad key {SECRET[:9]}..."), (400, f"{'x' * 290}{sent}"), (200, sent)]:
        server.default = status, {}, body
        with pytest.raises(SpanmillError) as caught:
            prompted(news).tag(numbered(1))
        said.append(str(caught.value))
    files = [file for top in (folder, cache_folder()) for file in top.rglob("*") if file.is_file()]
    written = "".join([*said, logged.text, *(f"{file}{file.read_bytes()}" for file in files)])
    assert "busy" in written and SECRET[:6] not in written and basic[:8] not in written

    export(url=server.url, key="another")  # the same replies, so it is no part of their key
    assert spanmill.load(folder).tag_tokens(news["validation"].sentences())


@pytest.mark.parametrize(
    ("fault", "requests", "cause"),
    [
        ((500, NOW, "down"), 3, "status 500"),
        ((429, NOW, "slow down"), 3, "REQUESTS_PER_MINUTE"),
        ((429, {"Retry-After": "86400"}, ""), 1, "wait of 86,400 s"),
        ((400, {}, {"error": "context too long"}), 1, "context too long"),
        ((200, {}, "<html>Log in</html>"), 1, "not a chat completion"),
        ((200, {}, {"error": "overloaded"}), 1, "overloaded"),
        ((200, {}, {"choices": []}), 1, "not a chat completion"),
        (completion(None), 1, "not a chat completion"),
        (completion("", finish="error"), 1, "not a chat completion"),
    ],
)
def test_a_failed_request_is_an_error_and_is_not_cached(fault, requests, cause, server, news, export):
    export(retries=2, concurrency=1)
    server.script, server.default = [NOTHING], fault
    with pytest.raises(SpanmillError, match=cause):
        prompted(news).tag(numbered(5))
    assert len(server.requests) == 1 + requests
    server.default = NOTHING
    assert prompted(news).tag(numbered(5)) == [()] * 5 and len(server.requests) == 5 + requests


def test_a_request_that_may_have_been_billed_stays_booked(server, news, export):
    export(retries=0)
    server.script = [(429, {}, ""), None, completion(NOTHING, usage=None)]
    tagger = prompted(news)
    with pytest.raises(SpanmillError, match="429"):
        tagger.tag(numbered(1))
    assert spent(tagger) == 0
    with pytest.raises(SpanmillError, match="no reply"):
        tagger.tag(numbered(1))
    booked = spent(tagger)
    tagger.tag(numbered(1))
    export(timeout=0.2)
    server.delay = 5
    with pytest.raises(SpanmillError, match="ReadTimeout"):
        prompted(news).tag(numbered(2))
    assert booked > 1024 and spent(tagger) == 3 * booked


def test_a_server_that_is_not_there_is_an_error(news, export):
    with serving() as gone:
        export(url=gone.url)
    with pytest.raises(SpanmillError, match="no connection"):
        prompted(news).tag(numbered(1))


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, news, as_date):
    until = int(time.time()) + 2 if as_date else time.time() + 0.3
    server.script = [(429, {"Retry-After": formatdate(until, usegmt=True) if as_date else "0.3"}, "")]
    tagger = prompted(news)
    assert tagger.tag(numbered(1)) == [()] and server.requests[1]["time"] >= until
    assert tagger.counts()["replies"] == 1 and spent(tagger) == 110


def test_requests_are_paced(server, news, export):
    export(requests_per_minute=1200)
    tagger, started = prompted(news), time.time()
    tagger.tag(numbered(8))
    assert all(request["time"] >= started + n * 0.05 for n, request in enumerate(server.requests))


@pytest.mark.parametrize(
    "cap", [{"max_tokens": 9000}, {"max_cost": 0.009, "prompt_price": 1, "reply_price": 1}]
)
def test_the_cap_covers_requests_in_flight_and_reruns(server, news, export, cap):
    export(concurrency=8, **cap)
    server.delay, server.default = 0.02, completion(NOTHING, usage=(300, 700))
    for _ in range(2):
        with pytest.raises(SpanmillError, match="spending cap"):
            prompted(news).tag(numbered(12))
        assert len(server.requests) == 7  # an eighth might take more than the 2,000 that are left
    export(**{name: value * 10 for name, value in cap.items() if "max" in name})
    prompted(news).tag(numbered(12))
    assert len(server.requests) == 12


def test_there_is_a_cap_by_default(server, news, export):
    export(concurrency=1)
    server.default = completion(NOTHING, usage=(500_000, 0))
    with pytest.raises(SpanmillError, match=r"1,000,000 of 1,000,000.*SPANMILL_LLM_MAX_TOKENS"):
        prompted(news).tag(numbered(3))


def test_workers_share_the_cap_the_slots_and_the_cache(
    server, news, texts, export, train_tiny, tmp_path, cli
):
    folder = train_tiny(family="llm", model="mock")
    server.requests.clear()
    server.default, server.delay, server.busiest = Gold(*news.values()), 0.02, 0
    (tmp_path / "in").mkdir()
    for number, text in enumerate(texts[:16]):
        (tmp_path / f"in/{number}.txt").write_text(text)
    command = (
        "tag",
        tmp_path / "in",
        "--model",
        folder,
        "--out",
        tmp_path / "out",
        "--workers",
        2,
        "--shard-size",
        2,
    )
    export(concurrency=2, max_tokens=(len(news["validation"]) + 60) * 110)
    assert "spending cap" in cli(*command, status=1).stderr and 20 < len(server.requests) <= 60
    export(max_tokens=10**6)
    cli(*command)
    asked = [request["messages"][-1]["content"] for request in server.requests]
    assert len(asked) - len(set(asked)) <= 2 and server.busiest == 2  # a stopped worker may have had two out
    entities = sum(map(len, spanmill.load(folder).tag(texts[:16])))
    assert pq.read_table(tmp_path / "out/entities").num_rows == entities > 50
    assert len(server.requests) == len(asked)


@pytest.mark.parametrize(("stop", "lost"), [(signal.SIGINT, 0), (signal.SIGKILL, 1)])
def test_an_interrupted_run_keeps_its_replies(stop, lost, server, export, train_tiny):
    folder = train_tiny(family="llm", model="mock")
    server.requests.clear()
    export(concurrency=1)

    def interrupt(body):
        os.kill(process.pid, stop)
        time.sleep(1.5)
        return NOTHING

    server.script = [NOTHING, NOTHING, interrupt]
    code = "import signal, sys, spanmill; signal.signal(2, signal.default_int_handler);"
    code += "spanmill.load(sys.argv[1]).tag_tokens([['Tam', str(n)] for n in range(9)])"
    process = subprocess.Popen([sys.executable, "-c", code, folder], stderr=subprocess.DEVNULL)
    assert process.wait() == -stop and len(server.requests) == 3
    tagger = spanmill.load(folder).tagger
    tagger.tag(numbered(9))
    assert len(server.requests) == 9 + lost
