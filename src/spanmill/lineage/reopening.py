"""Finds again the model that a lineage is about."""

from pathlib import Path

from spanmill.catalog import parse_tagger
from spanmill.errors import SpanmillError
from spanmill.lineage.folders import is_there
from spanmill.lineage.graph import Lineage
from spanmill.models.manifest import OVERLAY
from spanmill.models.origin import RULES, ZERO_SHOT, Origin, described, find_model, find_rules
from spanmill.models.overlay import with_rules


def open_model(model: Lineage) -> Origin:
    subject = model.subject
    settings = subject.facts["settings"]
    if subject.facts["family"] == OVERLAY:
        below, above = map(open_model, model.parts().values())
        origin = with_rules(below, above.rules_file or above.folder, settings["mode"])
    elif subject.facts["family"] == RULES and not subject.files:
        origin = find_rules(Path(model.parents("base")[0].place or "", settings["path"]))
    elif subject.facts["family"] == ZERO_SHOT and not subject.files:
        origin = described(
            parse_tagger(subject.facts["tagger"], {"family": ZERO_SHOT, **settings}, subject.name)
        )
    elif not subject.files:
        origin = find_model(settings.get("pipeline") or f"{settings['model']}@{settings['revision']}")
    elif model.place and any(is_there(model.place / name) for name in subject.files):
        origin = find_model(model.place)
    else:
        raise SpanmillError(f"{model.place or subject.name}: the model is not here. Say where with --moved.")
    if origin.digest != subject.digest:
        raise SpanmillError(f"{model.place or subject.name}: this is no longer the model that was used.")
    return origin
