"""A folder with one study. The paths here are those of dvc.yaml."""

from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.files import digest, digest_json
from spanmill.locking import held
from spanmill.params import ENSEMBLES, Cell, Ensemble, Params, Transfer, TransferCurve, parse_params
from spanmill.parsing import read_yaml


@dataclass(frozen=True)
class Workspace:
    root: Path = Path()

    @cached_property
    def params(self) -> Params:
        path = self.root / "params.yaml"
        if not path.exists():
            raise SpanmillError(
                f"{self.root.resolve()}: no params.yaml here. `spanmill init DIR` makes a workspace."
            )
        return parse_params(read_yaml(path), path)

    @property
    def state(self) -> Path:
        """What DVC does not track: checkpoints, and Prefect's database."""
        return self.root / ".spanmill"

    @property
    def stamps(self) -> Path:
        return self.root / "data" / "stamps"

    @property
    def speeds(self) -> Path:
        return self.root / "data" / "speed"

    @property
    def report(self) -> Path:
        return self.root / "reports" / self.params.study.name

    def exclusively(self) -> AbstractContextManager[None]:
        busy = "another run is using this workspace. Wait for it to end."
        return held(self.state / "run.lock", busy, reentrant=True)

    def stamp(self, kind: str, name: str) -> Path:
        return self.stamps / kind / f"{name}.json"

    def raw(self, corpus: str) -> Path:
        return self.root / "data" / "raw" / corpus

    def bio(self, corpus: str) -> Path:
        return self.root / "data" / "bio" / corpus

    def validation(self, corpus: str) -> Path:
        return self.root / "data" / "validation" / f"{corpus}.json"

    def model(self, cell: Cell) -> Path:
        """The model of the first seed. Those of the others are inside it: see `seed_folder`."""
        if isinstance(cell, Ensemble):
            # Its stage depends on all of models/<corpus>, so it cannot write there.
            return self.root / "models" / ENSEMBLES / cell.corpus / cell.tagger
        return self.root / "models" / cell.training_corpus / cell.tagger

    def made(self, cell: Cell, seed: int) -> Path:
        """The rows that its recipe made. DVC does not track them, since most cells have none."""
        return self.root / "data" / "made" / cell.corpus / cell.tagger / f"seed-{seed}.parquet"

    def predictions(self, cell: Cell) -> Path:
        return self.root / "data" / "predictions" / cell.corpus / cell.column

    def scores(self, cell: Cell) -> Path:
        return self.root / "data" / "scores" / cell.corpus / f"{cell.column}.json"

    def speed(self, cell: Cell) -> Path:
        return self.speeds / cell.corpus / f"{cell.column}.json"

    def curve(self, name: str) -> Path:
        return self.root / "data" / "scores" / self.params.all_curves[name].corpus / f"{name}.curve.json"

    def tagged(self, archive: str) -> Path:
        return self.root / "data" / "tagged" / archive

    def cell_of(self, model: str) -> Cell | None:
        """The cell that writes this folder, if any does."""
        folder, cells = self.root / model, (*self.params.cells.values(), *self.params.ensembles.values())
        return next((c for c in cells if folder.is_relative_to(self.model(c))), None)

    def seed_folder(self, model: Path, seed: int) -> Path:
        return model if seed == self.params.training.seeds[0] else model / "seeds" / str(seed)

    def inputs(self, cell: Cell) -> str:
        """A digest of all that a cell's models depend on. Checkpoints and results carry it."""
        tables = sorted(self.bio(cell.corpus).glob("*.parquet"))
        if isinstance(cell, Transfer | Ensemble):
            return digest_json(
                [asdict(cell), list(map(digest, tables)), list(map(self.inputs, cell.cells()))]
            )
        digests = _digests(*tables, self.stamp("taggers", cell.tagger), self.stamp("stages", "train"))
        return digest_json([digests, self.params.taggers[cell.tagger], asdict(self.params.training)])

    def point_inputs(self, name: str) -> str:
        """The same for what all points of a curve depend on, whatever its sizes and seeds."""
        params, curve = self.params, self.params.all_curves[name]
        tables = sorted(self.bio(curve.corpus).glob("*.parquet"))
        digests = _digests(*tables, self.stamp("curves", name), self.stamp("stages", "curve"))
        start = self.inputs(curve.start_from) if isinstance(curve, TransferCurve) else None
        settings = params.taggers[curve.tagger], params.training.threads, params.study.curve_split
        return digest_json([digests, start, settings])

    def curve_inputs(self, name: str) -> str:
        curve, seeds = self.params.all_curves[name], self.params.training.seeds
        return digest_json([self.point_inputs(name), asdict(curve), seeds])


def _digests(*files: Path) -> list[str | None]:
    return [digest(path) if path.exists() else None for path in files]
