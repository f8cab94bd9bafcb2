import os
from importlib import import_module

import click

from spanmill.stages import CELL_STAGES, CORPUS_STAGES, LISTED_STAGES, STAGES


@click.command("stage")
@click.argument("stage", type=click.Choice(STAGES))
@click.argument("names", nargs=-1, metavar="[CORPUS [TAGGER] | NAME]")
def command(stage: str, names: tuple[str, ...]) -> None:
    """Run one stage, stale or not. This is what dvc.yaml calls."""
    from spanmill.machine import THREAD_POOLS
    from spanmill.workspace import Workspace

    workspace = Workspace()
    params = workspace.params
    known: dict[tuple[str, ...], list[object]] = {(): []}
    if stage in CORPUS_STAGES:
        known = {(corpus,): [corpus] for corpus in params.corpora}
    elif stage in CELL_STAGES:
        known = {(cell.corpus, cell.tagger): [cell] for cell in params.cells.values()}
    elif stage in LISTED_STAGES:
        known = {(name,): [name] for name in getattr(params, LISTED_STAGES[stage])}
    if not known:
        raise click.UsageError(f"params.yaml lists nothing for {stage}.")
    if names not in known:
        raise click.UsageError(f"{stage} takes: {', '.join(' '.join(key) or 'no names' for key in known)}.")
    # Libraries size their pools when they load, and a result must not depend on the machine's cores.
    os.environ.update(dict.fromkeys(THREAD_POOLS, str(params.training.threads)))
    work = import_module(f"spanmill.stages.{stage}").run
    if stage == "stamp":  # it runs every time, and makes nothing that has a lineage
        work(workspace)
        return

    from spanmill.lineage.recording import begin
    from spanmill.lineage.stages import record_stage

    run = begin(" ".join([stage, *names]))
    work(workspace, *known[names])
    record_stage(workspace, run, stage, known[names])
