"""Combines cells of one corpus by vote, seed by seed, and scores the result."""

from dataclasses import replace

from spanmill.files import atomic
from spanmill.models.combining import write_ensemble
from spanmill.models.model import Model
from spanmill.models.origin import find_model
from spanmill.scoring.matching import micro_f1
from spanmill.stages import predict, score
from spanmill.tables import read_split
from spanmill.taggers import protocol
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
                replace(manifest, validation_f1=micro_f1(validation.span_array, found)).write(folder)
    predict.run(workspace, ensemble)
    score.run(workspace, ensemble)
