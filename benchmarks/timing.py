import gc
import subprocess
import sys
import time
from statistics import median


def timed(work, repeats=5):
    """The median seconds of `work`, and its last result. The collector is off, which helps the peers."""
    seconds = []
    for _ in range(repeats):
        result = None
        gc.collect()
        gc.disable()
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
        gc.enable()
    return median(seconds), result


def command(*arguments):
    line = [sys.executable, "-m", "spanmill", *map(str, arguments)]
    return subprocess.run(line, check=True, capture_output=True).stdout


def compare(title, words, peer_seconds, our_seconds, note):
    rates = f"peer {words / peer_seconds:>10,.0f}  spanmill {words / our_seconds:>11,.0f} words/s"
    print(f"{title:<34}{rates}  {peer_seconds / our_seconds:5.1f}x  {note}", flush=True)
