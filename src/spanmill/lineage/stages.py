"""What each stage of dvc.yaml reads and makes. `spanmill stage` records it once the stage has run."""

import csv
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from spanmill.corpora.sources import CorpusSource
from spanmill.formats.parquet import read_split
from spanmill.lineage.corpora import about, counts, own_files
from spanmill.lineage.documents import made_rows
from spanmill.lineage.folders import STAGE_RUNS, Folder, stage_runs
from spanmill.lineage.graph import Lineage, folder_and_files, hashed
from spanmill.lineage.models import bases, made_model
from spanmill.lineage.recording import end, with_tagger
from spanmill.lineage.records import Artifact, Graph, Kind, RunRecord, read_sealed, write_sealed
from spanmill.models.origin import find_model
from spanmill.params import Cell
from spanmill.tables import SPLITS
from spanmill.workspace import Workspace

RESUMED = (
    "resumed.json"  # in the state folder: the lineage of the published study that a workspace goes on with
)


def record_stage(workspace: Workspace, run: RunRecord, stage: str, given: Sequence[Any]) -> None:
    """`given` is what the stage took after the workspace: a cell, a name or nothing."""
    made: list[Lineage] = getattr(Stages(workspace), stage)(*given)
    if stage in ("train", "predict", "speed"):
        run = with_tagger(run, workspace.params.tagger(given[0].tagger))
    elif stage.endswith("curve"):
        run = with_tagger(run, workspace.params.tagger(workspace.params.all_curves[given[0]].tagger))
    run = end(run, made, _settings(workspace, stage, given))
    for one in made:
        if one.place and one.subject.kind in ("model", "report"):
            Folder(one.place).save(one.with_run(run))
    write_sealed(workspace.root / STAGE_RUNS / f"{run.job.replace(' ', '/')}.json", run)


def _settings(workspace: Workspace, stage: str, given: Sequence[Any]) -> dict[str, Any]:
    params = workspace.params
    rows = {"transfer": params.transfers, "ensemble": params.ensembles, "tag": params.archives}
    match given:
        case [Cell(tagger=tagger)]:
            return asdict(params.training) | params.taggers[tagger]
        case [str(name)] if stage.endswith("curve"):
            curve, split = params.all_curves[name], {"split": params.study.curve_split}
            return asdict(params.training) | params.taggers[curve.tagger] | asdict(curve) | split
        case [str(name)] if stage in rows:
            return asdict(params.training) | asdict(rows[stage][name])  # type: ignore[index]
        case [str(corpus)]:
            return asdict(params.corpora[corpus])
    return asdict(params.study)


class Stages:
    """A public method for each stage, which gives what it has made."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.params = workspace, workspace.params
        runs = list(stage_runs(workspace.root))
        self.makers = {one.id: run for run in runs for one in run.outputs}
        resumed = workspace.state / RESUMED
        self.recorded = (
            {one.id: one for one in read_sealed(resumed, Graph).artifacts} if resumed.exists() else {}
        )
        self.recorded |= {one.id: one for run in runs for one in run.inputs}
        self.recorded |= {one.id: one for run in runs for one in run.outputs}
        self.places = {key: Path(place) for run in runs for key, place in run.places.items()}

    def fetch(self, corpus: str) -> list[Lineage]:
        source = CorpusSource.of(corpus, self.params.corpora[corpus])
        own = source.entry.own_files(self.workspace.root)
        originals = [self._made("original files", corpus, own_files(own))] if own else []
        raw = folder_and_files(self.workspace.raw(corpus))
        return [self._made("raw corpus", corpus, raw, *originals, **about(source))]

    def normalize(self, corpus: str) -> list[Lineage]:
        splits = counts({split: read_split(self.workspace.bio(corpus), split) for split in SPLITS})
        raw = self._read("raw corpus", corpus, self.workspace.raw(corpus))
        return [self._made("corpus", corpus, self._tables(corpus), raw, splits=splits)]

    def validate(self, corpus: str) -> list[Lineage]:
        files = folder_and_files(self.workspace.validation(corpus))
        return [self._made("statistics", corpus, files, self._corpus(corpus))]

    def train(self, cell: Cell) -> list[Lineage]:
        model, learnt = find_model(self.workspace.model(cell)), [self._corpus(cell.corpus)]
        for path in map(Path, self.params.tagger(cell.tagger).unlabelled):
            learnt.append(
                self._made("unlabelled text", path.name, folder_and_files(self.workspace.root / path))
            )
        made, models, start = [], [], bases(model)
        for seed in self.params.training.seeds:
            table = self.workspace.made(cell, seed)
            made += (rows := made_rows(model, table, learnt, self._path(table.parent)))
            models.append(self._model(cell, seed, [*learnt, *rows, *start]))
        return [*made, *models]

    def predict(self, cell: Cell, models: Sequence[Lineage] = ()) -> list[Lineage]:
        models = models or [self._trained(cell, seed) for seed in self.params.training.seeds]
        files = folder_and_files(self.workspace.predictions(cell))
        return [self._made("predictions", _name(cell), files, *models, self._corpus(cell.corpus))]

    def score(self, cell: Cell, predictions: Sequence[Lineage] = ()) -> list[Lineage]:
        (found,) = predictions or [self._read("predictions", _name(cell), self.workspace.predictions(cell))]
        files = folder_and_files(self.workspace.scores(cell))
        return [*predictions, self._made("scores", _name(cell), files, found, self._corpus(cell.corpus))]

    def speed(self, cell: Cell) -> list[Lineage]:
        model, files = self._trained(cell, self.params.training.seeds[0]), self.workspace.speed(cell)
        return [self._made("speed", _name(cell), folder_and_files(files), model, self._corpus(cell.corpus))]

    def transfer(self, name: str) -> list[Lineage]:
        return self.score(transfer := self.params.transfers[name], self.predict(transfer))

    def ensemble(self, name: str) -> list[Lineage]:
        whole = self.params.ensembles[name]
        models = [
            self._model(whole, seed, [self._trained(member, seed) for member in whole.cells()])
            for seed in self.params.training.seeds
        ]
        return [*models, *self.score(whole, self.predict(whole, models))]

    def curve(self, name: str, starts: Sequence[Lineage] = ()) -> list[Lineage]:
        corpus, files = self._corpus(self.params.all_curves[name].corpus), self.workspace.curve(name)
        return [self._made("scores", name, folder_and_files(files), corpus, *starts)]

    def transfer_curve(self, name: str) -> list[Lineage]:
        cell = self.params.transfer_curves[name].start_from
        return self.curve(name, [self._trained(cell, seed) for seed in self.params.training.seeds])

    def tag(self, name: str) -> list[Lineage]:
        return [Folder(self.workspace.tagged(name)).load(runs=False)]

    def report(self, folder: Path | None = None) -> list[Lineage]:
        folder, workspace = folder or self.workspace.report, self.workspace
        read: list[tuple[Kind, str, Path]] = []
        drawn = _shown(folder / "curves.csv") if self.params.all_curves else []
        for name, curve in self.params.all_curves.items():
            if Cell(corpus=curve.corpus, tagger=curve.column) in drawn:
                read += [("statistics", curve.corpus, workspace.validation(curve.corpus))]
                read += [("scores", name, workspace.curve(name))]
        for cell in _shown(folder / "scores.csv"):
            read += [("statistics", cell.corpus, workspace.validation(cell.corpus))]
            read += [
                ("scores", _name(cell), workspace.scores(cell)),
                ("speed", _name(cell), workspace.speed(cell)),
            ]
        parents = [self._read(*one) for one in dict.fromkeys(read) if one[2].exists()]
        return [self._made("report", self.params.study.name, folder_and_files(folder), *parents)]

    def _made(
        self, kind: Kind, name: str, files: tuple[Path, list[Path]], *parents: Lineage, **facts: Any
    ) -> Lineage:
        return Lineage.of(
            hashed(kind, name, *files, path=self._path(files[0]), facts=facts), parents, files[0]
        )

    def _model(self, cell: Cell, seed: int, parents: Sequence[Lineage]) -> Lineage:
        folder = self.workspace.seed_folder(self.workspace.model(cell), seed)
        name = f"{cell.training_corpus}/{cell.tagger}" + f", seed {seed}" * (
            seed != self.params.training.seeds[0]
        )
        model = made_model(find_model(folder), parents, name, measured_on=cell.corpus).subject
        return Lineage.of(replace(model, path=self._path(folder)), parents, folder)

    def _trained(self, cell: Cell, seed: int) -> Lineage:
        return self._known(self._model(cell, seed, []).subject)

    def _tables(self, corpus: str) -> tuple[Path, list[Path]]:
        return (folder := self.workspace.bio(corpus)), [folder / f"{split}.parquet" for split in SPLITS]

    def _corpus(self, corpus: str) -> Lineage:
        return self._known(self._made("corpus", corpus, self._tables(corpus)).subject)

    def _read(self, kind: Kind, name: str, path: Path) -> Lineage:
        return self._known(self._made(kind, name, folder_and_files(path)).subject)

    def _known(self, found: Artifact) -> Lineage:
        """With what the manifest of the stage that made these very bytes says of them."""
        artifact = self.recorded.get(found.id, found)
        parents = [self._known(self.recorded[key]) for key in artifact.parents if key in self.recorded]
        place = self.workspace.root / artifact.path if artifact.path else self.places.get(artifact.id)
        lineage = Lineage.of(artifact, parents, place)
        return lineage.with_run(self.makers[artifact.id]) if artifact.id in self.makers else lineage

    def _path(self, folder: Path) -> str | None:
        root = self.workspace.root
        return folder.relative_to(root).as_posix() if folder.is_relative_to(root) else None


def _shown(table: Path) -> list[Cell]:
    """A report's tables have only what is current."""
    with table.open(encoding="utf-8") as file:
        return list(dict.fromkeys(Cell(corpus=r["corpus"], tagger=r["tagger"]) for r in csv.DictReader(file)))


def _name(cell: Cell) -> str:
    return f"{cell.corpus}/{cell.column}"
