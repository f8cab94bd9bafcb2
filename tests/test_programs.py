import gc
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from spanmill.errors import SpanmillError
from spanmill.programs import Program, run_program

SHOUT = """
import sys, time
for line in sys.stdin:
    print("noise " * 20, file=sys.stderr)
    if line == "fail\\n":
        sys.exit("no such word")
    if line == "hang\\n":
        time.sleep(600)
    print(line.upper(), end="", flush=True)
"""


def python(code):
    return [sys.executable, "-X", "utf8", "-c", code]


@pytest.fixture
def shout():
    program = Program("shout", python(SHOUT))
    yield program
    program.close()


def test_a_run_yields_both_streams_and_gets_its_variables_and_folder(tmp_path):
    code = "import os, sys; print(os.environ['WORD'], flush=True); print(os.getcwd(), file=sys.stderr)"
    assert list(run_program("x", python(code), {"WORD": "né"}, cwd=tmp_path)) == ["né", str(tmp_path)]


def test_a_failed_run_gives_its_status_and_last_words():
    with pytest.raises(SpanmillError, match=r"^count ended with status 3: 95 / 96 / 97 / 98 / 99$"):
        list(run_program("count", python("print(*range(100), sep='\\n'); raise SystemExit(3)")))


def test_an_abandoned_run_is_stopped():
    lines = run_program("x", python("import os, time; print(os.getpid(), flush=True); time.sleep(600)"))
    pid = int(next(lines))
    lines.close()
    assert not psutil.pid_exists(pid)


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(SpanmillError, match=r"ghost: cannot start .*absent"):
        Program("ghost", [tmp_path / "absent"])


def test_more_than_a_pipe_holds_passes_both_ways(shout):
    lines = [f"é\u2028{number} " * 20 for number in range(3000)] + ["", "x" * 500_000]
    assert shout.ask(lines) == [line.upper() for line in lines]
    assert shout.ask([]) == [] and shout.ask(["a\ud800"]) == ["A?"]


def test_threads_get_their_own_answers(shout):
    questions = [[f"q{number}"] * 50 for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shout.ask, questions)) == [[f"Q{number}"] * 50 for number in range(40)]


def test_a_line_end_is_refused(shout):
    with pytest.raises(ValueError, match="line end"):
        shout.ask(["a\nb"])
    assert shout.ask(["c"]) == ["C"]


def test_a_program_that_fails_says_why_and_stays_closed(shout):
    with pytest.raises(SpanmillError, match=r"shout ended with status 1: .*no such word$"):
        shout.ask(["a", "fail", "b" * 500_000])
    with pytest.raises(SpanmillError, match="shout has stopped"):
        shout.ask(["a"])


def test_a_killed_program_is_reported(shout):
    shout.process.kill()
    with pytest.raises(SpanmillError, match="shout was stopped by signal 9"):
        shout.ask(["a"])


def test_an_interrupted_question_leaves_no_answer_for_the_next(shout):
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]).start()
        shout.ask(["hang"])
    signal.signal(signal.SIGUSR1, previous)
    assert not shout.is_open and not psutil.pid_exists(shout.process.pid)


def test_a_forgotten_program_is_stopped():
    pid = Program("shout", python(SHOUT)).process.pid
    gc.collect()
    assert not psutil.pid_exists(pid)
