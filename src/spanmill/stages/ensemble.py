"""Combines cells of one corpus by vote, seed by seed, and scores the result."""

from spanmill.files import atomic
from spanmill.formats.parquet import read_split
from spanmill.models.combining import write_ensemble
from spanmill.models.manifest import read_manifest
from spanmill.models.model import Model
from spanmill.models.origin import find_model
from spanmill.stages import predict, score
from spanmill.taggers import protocol
from spanmill.training import with_measures
from spanmill.workspace import Workspace


def run(workspace: Workspace, name: str) -> None:
    ensemble, training = workspace.params.ensembles[name], workspace.params.training
    validation = read_split(workspace.bio(ensemble.corpus), "validation")
    with atomic(workspace.model(ensemble)) as scratch:
        for seed in training.seeds:
            members = [find_model(workspace.seed_folder(workspace.model(c), seed)) for c in ensemble.cells()]
            folder = workspace.seed_folder(scratch, seed)
            manifest = write_ensemble(members, ensemble.votes, folder)
            if all(member.manifest.validation_f1 is not None for member in members):
                found = protocol.predict(Model(find_model(folder), training.threads).tagger, validation)
                with_measures(manifest, "validation", validation, found).write(folder)
    predict.run(workspace, ensemble)
    score.run(workspace, ensemble)
    model, test = workspace.model(ensemble), read_split(workspace.bio(ensemble.corpus), "test")
    found = read_split(workspace.predictions(ensemble) / f"seed-{training.seeds[0]}", "test").span_array
    with_measures(read_manifest(model), "test", test, found).write(model)
