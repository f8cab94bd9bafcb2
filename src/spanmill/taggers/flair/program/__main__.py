"""Runs in Flair's environment, without spanmill. Answers each line `[action, arguments]` with one of JSON."""

import json
import os
import sys
from pathlib import Path
from typing import Any

# Flair and its libraries print to standard output, so that is put aside before they load.
ANSWERS = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


def answer(message: dict[str, Any]) -> None:
    ANSWERS.write(json.dumps(message) + "\n")
    ANSWERS.flush()


def judge(epoch: dict[str, Any]) -> float:
    """Have spanmill score an epoch's results on the validation data."""
    answer(epoch)
    _, arguments = json.loads(sys.stdin.buffer.readline())
    return arguments["f1"]


def serve() -> None:
    from network import Network, sentence_of
    from stack import InputError
    from storage import load, save
    from teaching import train

    network: Network
    for action, arguments in map(json.loads, sys.stdin.buffer):
        result = {}
        try:
            if action == "train":
                network = train(judge=judge, **arguments)
            elif action == "load":
                network = load(Path(arguments["folder"]))
            elif action == "save":
                save(network, Path(arguments["folder"]))
            else:
                result = network.weigh(list(map(sentence_of, arguments["sentences"])), keep=False)
        except InputError as error:
            result = {"error": str(error)}
        answer(result)


if __name__ == "__main__":
    serve()
