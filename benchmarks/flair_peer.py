"""Flair's own `predict` on a spanmill model. Flair's interpreter runs this file.

Its arguments are the folders of spanmill's program and of the model. It answers each line of JSON,
`[sentences, batch size, force_token_predictions]`, with the seconds taken and each sentence's labels.
"""

import gc
import json
import sys
import time
from pathlib import Path

answers, sys.stdout = sys.stdout, sys.stderr
sys.path.insert(0, sys.argv[1])

from flair.data import Sentence  # noqa: E402
from storage import load  # noqa: E402

tagger = load(Path(sys.argv[2]))
for rows, batch_size, by_token in map(json.loads, sys.stdin):
    gc.collect()
    gc.disable()
    started = time.perf_counter()
    sentences = [Sentence(tokens) for tokens in rows]
    tagger.predict(sentences, mini_batch_size=batch_size, force_token_predictions=by_token)
    seconds = time.perf_counter() - started
    gc.enable()
    if by_token:
        labels = [[token.get_label("ner").value for token in sentence] for sentence in sentences]
    else:
        labels = [[(s[0].idx - 1, s[-1].idx, s.tag) for s in each.get_spans("ner")] for each in sentences]
    print(json.dumps([seconds, labels]), file=answers, flush=True)
