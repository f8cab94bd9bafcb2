"""On PYTHONPATH, has every Python process note the hosts that it calls, and reach only loopback."""

import os
import sys


def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr") and arguments[0]:
        host = os.fsdecode(arguments[0])
    else:
        return
    with open(os.environ["HOSTS_CALLED"], "a") as log:  # noqa: PTH123
        log.write(f"{host}\n")
    if host not in ("127.0.0.1", "::1", "localhost"):
        raise OSError(f"{host} is not on this machine")


sys.addaudithook(watch)
