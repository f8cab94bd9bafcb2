"""Copies a study's results out of DVC's hands, which deletes outputs before every rerun."""

from dataclasses import replace
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.files import atomic, copy, read_json
from spanmill.lineage.records import Graph, write_sealed
from spanmill.lineage.stages import Stages
from spanmill.models.origin import LINEAGE
from spanmill.report.render import write_report
from spanmill.stages.report import gather
from spanmill.stages.resuming import pack
from spanmill.workspace import Workspace


def publish(workspace: Workspace, target: Path) -> None:
    """Write the report, which holds counts and no corpus text, with all that `--resume` needs."""
    if target.resolve() == workspace.report.resolve():
        raise SpanmillError(
            f"{target}: the pipeline itself writes and deletes this folder. Choose another with --out."
        )
    if (
        target.exists()
        and any(target.iterdir())
        and not all((target / f).exists() for f in ("index.html", "dvc.lock"))
    ):
        raise SpanmillError(
            f"{target}: this folder holds something other than a published study. Choose another."
        )
    results = gather(workspace)
    if not any(cell.seeds for cell in results.cells) and not any(curve.points for curve in results.curves):
        raise SpanmillError(f"{workspace.root}: no cell or curve has a current result. Run the study first.")
    with atomic(target.resolve()) as scratch:
        for name in ("params.yaml", "dvc.lock"):
            copy(workspace.root / name, scratch / name)
        pack(workspace, scratch)
        write_report(replace(results, commit=read_json(workspace.stamps / "commit.json")), scratch)
        # Without paths, which would lead into whatever workspace holds the copy.
        artifacts = Stages(workspace).report(scratch)[0].artifacts.values()
        write_sealed(scratch / LINEAGE, Graph([replace(one, path=None) for one in artifacts]))
