import json
import os
from datetime import datetime
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import get_args, get_origin, get_type_hints
from uuid import UUID

import attrs
import pytest
from jsonschema import Draft202012Validator, FormatChecker
from openlineage.client import event_v2, facet_v2  # noqa: F401  (it defines the kinds of facet)
from referencing import Registry, Resource
from selectolax.lexbor import LexborHTMLParser

import spanmill
from tests.taggers.llm_mock import serving

SPEC = os.environ.get("OPENLINEAGE_SPEC")


@pytest.fixture
def events(project, cli):
    cli("lineage", "emit", project.root, "--to", project / "events.jsonl")
    return list(map(json.loads, (project / "events.jsonl").read_text().splitlines()))


def test_the_bundle_is_offline_and_keeps_text_as_text(project, cli, lineage):
    name = '<img src=x onerror="a">\u202e'
    spanmill.train(
        (project / "news").rename(project / name), "crf", project / "model", settings={"iterations": 9}
    )
    project.tag(relative_to=project.root)
    cli("lineage", "export", project / "out", "--out", project / "bundle")
    html = (project / "bundle/index.html").read_text()
    page, data = LexborHTMLParser(html), json.loads((project / "bundle/graph.json").read_text())
    assert not page.css("script, img, link, [src]") and name[:-1] in page.text() and "\u202e" not in html
    ids = {f"#{artifact['id']}" for artifact in data["artifacts"]}
    assert (
        {a.attributes["href"] for a in page.css("a")} == ids == {f"#{a.id}" for a in page.css("article[id]")}
    )
    assert len(page.css("svg rect")) == 5 and len(page.css("svg path")) == 4
    assert data["verification"]["root"] == lineage("verify", project / "out")["root"] and "Venn" not in html


def test_events_join_training_to_tagging(events, project):
    assert [(e["job"]["name"], e["eventType"]) for e in events] == [
        (job, state) for job in ("train", "tag") for state in ("START", "COMPLETE")
    ]
    assert events[1]["outputs"][0]["name"] == str(project / "model")
    assert events[1]["outputs"][0]["facets"] in [dataset["facets"] for dataset in events[3]["inputs"]]
    assert len({UUID(e["run"]["runId"]) for e in events}) == 2
    assert all(datetime.fromisoformat(e["eventTime"]).tzinfo and e["producer"] for e in events)


def check(value, kind):
    """Plain JSON against a class that the client has generated from the schema. It checks no types itself."""
    if get_origin(kind) is UnionType:  # with None, which means that the key may be left out
        kind = get_args(kind)[0]
    if get_origin(kind) in (list, dict):
        assert type(value) is get_origin(kind)
        for item in value.values() if isinstance(value, dict) else value:
            check(item, get_args(kind)[-1])
    elif attrs.has(kind):
        if "_schemaURL" in value:
            (kind,) = {facet for facet in kind.__subclasses__() if facet._get_schema() == value["_schemaURL"]}
        types = get_type_hints(kind)
        required = {
            field.name for field in attrs.fields(kind) if get_origin(types[field.name]) is not UnionType
        }
        assert required <= value.keys() <= attrs.fields_dict(kind).keys()
        for key, item in value.items():
            check(item, types[key])
    else:
        assert value in [one.value for one in kind] if issubclass(kind, Enum) else type(value) is kind


def test_events_and_their_facets_have_the_keys_and_types_of_the_schema(events):
    for event in events:
        check(event, event_v2.RunEvent)
    events[0]["run"]["facets"]["processing_engine"]["version"] = 1
    del events[1]["outputs"][0]["facets"]["version"]["datasetVersion"]
    for damaged in events[:2]:
        with pytest.raises(AssertionError):
            check(damaged, event_v2.RunEvent)


@pytest.mark.skipif(not SPEC, reason="no package has the schema: set OPENLINEAGE_SPEC to OpenLineage's spec/")
def test_events_and_their_facets_meet_the_schema(events):
    schemas = [
        json.loads(f.read_text()) for f in (Path(SPEC, "OpenLineage.json"), *Path(SPEC).glob("facets/*.json"))
    ]
    registry = Registry().with_resources(
        (schema["$id"], Resource.from_contents(schema)) for schema in schemas
    )
    for event in events:
        holders = (event["run"], *event["inputs"], *event["outputs"])
        for part in (event, *(facet for holder in holders for facet in holder["facets"].values())):
            schema = {"$ref": part.get("schemaURL") or part["_schemaURL"]}
            Draft202012Validator(schema, registry=registry, format_checker=FormatChecker()).validate(part)


def test_an_endpoint_gets_the_same_events_and_no_secret_is_repeated(events, project, cli, monkeypatch):
    monkeypatch.setenv("OPENLINEAGE_API_KEY", "s3cret")
    with serving((200, {}, {})) as server:
        cli("lineage", "emit", project.root, "--to", server.url.removesuffix("/v1"))
        assert [{key: request[key] for key in events[0]} for request in server.requests] == events
        assert server.requests[0]["path"] == "/api/v1/lineage"
        assert server.requests[0]["headers"]["Authorization"] == "Bearer s3cret"
        server.default = (401, {}, {})
        address = server.url.replace("//", "//me:s3cret@") + "?key=s3cret"
        message = cli("lineage", "emit", project.root, "--to", address, status=1).stderr
        assert server.requests[-1]["path"] == "/v1?key=s3cret"
    assert "status 401" in message and "s3cret" not in message
