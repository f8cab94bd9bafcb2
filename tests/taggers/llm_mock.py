"""A chat endpoint on loopback. It plays a script of faults, or answers from gold labels in any style."""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from spanmill.catalog import parse_tagger
from spanmill.runs import Run

NOTHING = '{"entities": []}'


def prompted(data, seed=1, descriptions=None, **settings):
    """A tagger that has sent nothing yet."""
    spec = parse_tagger("llm", {"family": "llm", "model": "mock", **settings}, "")
    run = Run(seed=seed, threads=1, checkpoints=None, descriptions=descriptions or {})
    return spec.tagger_class().train(spec.settings, data["train"], data["validation"], run)


def completion(text, finish="stop", usage=(100, 10), **message):
    body = {"choices": [{"message": {"content": text, **message}, "finish_reason": finish}]}
    return (
        200,
        {},
        body | ({"usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]}} if usage else {}),
    )


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm, wbufsize = "HTTP/1.1", True, -1

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(body | {"path": self.path, "headers": self.headers, "time": time.time()})
            server.busy += 1
            server.busiest = max(server.busiest, server.busy)
            step = server.script.pop(0) if server.script else server.default
        answer = step(body) if callable(step) else step
        time.sleep(server.delay)
        with server.lock:
            server.busy -= 1
        if answer is None:
            self.close_connection = True
            return
        status, headers, content = completion(answer) if isinstance(answer, str) else answer
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        with suppress(OSError):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(data)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, address):
        """Clients that time out or are killed hang up."""


@contextmanager
def serving(default=NOTHING):
    """A step is a reply's text, (status, headers, body), None to hang up, or a function that gives one."""
    with Server(("127.0.0.1", 0), Handler) as server:
        vars(server).update(default=default, script=[], requests=[], busy=0, busiest=0, delay=0)
        server.lock, server.url = threading.Lock(), f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Gold:
    """Knows the labels of these sentences. In any other, it finds the names that it knows."""

    def __init__(self, *splits):
        self.known, self.names = {}, {}
        for split in splits:
            for sentence, spans in zip(split.sentences(), split.span_array.outermost().to_spans()):
                self.known[" ".join(sentence.tokens)] = [(s.start, s.end, s.label) for s in spans]
                self.names |= {tuple(sentence.tokens[s.start : s.end]): s.label for s in spans}

    def __call__(self, body):
        system, question = body["messages"][0]["content"], body["messages"][-1]["content"]
        if "yes or no" in system:
            return "Yes."
        if "@@" in system:
            words = question.split(" ")
            for start, end, label in self.spans(question):
                if re.search(rf"^- {re.escape(label)}(:|$)", system, re.MULTILINE):
                    words[start] = "@@" + words[start]
                    words[end - 1] += "##"
            return " ".join(words)
        if "Python" in system:
            text = json.loads(re.search("input_text = (.*)", question)[1])
            calls = [f"entity_list.append({record!r})" for record in self.records(text)]
            return "\n".join(["```python", *calls, "return entity_list", "```"])
        if "JSON" in system:
            return json.dumps({"entities": self.records(question)}, indent=1)
        records = self.records(question.removeprefix("Paragraph: "))
        lines = [f"{n}. {r['text']} | True | it is one ({r['type']})" for n, r in enumerate(records, 2)]
        return "\n".join(["Answer:", "1. the | False | an article", *lines])

    def records(self, text):
        return [{"text": " ".join(text.split(" ")[a:b]), "type": label} for a, b, label in self.spans(text)]

    def spans(self, text):
        if text in self.known:
            return self.known[text]
        words, spans = text.split(" "), [(0, 0, None)]
        for start in range(len(words)):
            for end in range(min(start + 6, len(words)), start, -1):
                if start >= spans[-1][1] and (label := self.names.get(tuple(words[start:end]))):
                    spans.append((start, end, label))
        return spans[1:]
