"""One page and one JSON file with a folder's whole lineage. They hold no document's text."""

import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment

from spanmill.errors import SpanmillError
from spanmill.escaping import visible
from spanmill.files import atomic
from spanmill.lineage import drawing
from spanmill.lineage.finding import merged
from spanmill.lineage.folders import Moves
from spanmill.lineage.records import FORMAT_VERSION
from spanmill.lineage.verifying import Verification, verify

PAGE, DATA = "index.html", "graph.json"


def export(top: Path, out: Path, moves: Moves = ()) -> Verification:
    held = {path.name for path in out.iterdir()} if out.is_dir() else set()
    if out.is_file() or held not in (set(), {PAGE, DATA}):
        raise SpanmillError(f"{out}: this holds something other than a bundle. Choose a new folder.")
    lineage, checked = merged(top, moves), verify(top, moves)
    runs = lineage.runs_in_order()
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.finalize = lambda value: visible(value) if type(value) is str else value
    template = environment.from_string(files(__package__).joinpath("bundle.html.jinja").read_text("utf-8"))
    page = template.render(
        title=top.resolve().name,
        artifacts=lineage.artifacts,
        runs=runs,
        checked=checked,
        graph=drawing.draw(lineage.artifacts),
        box=(drawing.WIDTH, drawing.HEIGHT),
    )
    data = {
        "format_version": FORMAT_VERSION,
        "verification": asdict(checked),
        "artifacts": [{"id": key, **asdict(artifact)} for key, artifact in lineage.artifacts.items()],
        "runs": list(map(asdict, runs)),
    }
    for name, text in ((DATA, json.dumps(data, indent=1)), (PAGE, page)):
        with atomic(out / name) as scratch:
            scratch.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")
    return checked
