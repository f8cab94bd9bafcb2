"""Makes workspaces: a new one from the files that ship with spanmill, or one for a study's preset."""

import logging
import os
from pathlib import Path
from typing import Any

from spanmill.catalog import parse_tagger
from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import copy
from spanmill.params import parse_params
from spanmill.parsing import parse, read_yaml, write_yaml
from spanmill.presets import Preset
from spanmill.workspace import Workspace

log = logging.getLogger(__name__)

PIPELINE = ("dvc.yaml", "prefect.yaml", "flows", "tasks", ".dvcignore", ".gitignore")
CONTENT = ("params.yaml", "studies", "data/sample")


def template_root() -> Path:
    """A wheel carries the template. An editable install does not, but then this is the checkout."""
    package = Path(__file__).parent
    return package / "template" if (package / "template").is_dir() else package.parent.parent


def current_workspace() -> Workspace:
    """The workspace in the working directory, or else the template, for its taggers and sample."""
    here = Path("flows/reproduce.py").exists() and Path("params.yaml").exists()
    return Workspace() if here else Workspace(template_root())


def init_workspace(root: Path) -> None:
    for name in (*PIPELINE, *CONTENT, ".dvc"):
        if (root / name).exists() and name != ".gitignore":
            raise SpanmillError(f"{root}: {name} is already there. Choose a new or empty folder.")
    ignored = (root / ".gitignore").read_text() + "\n" if (root / ".gitignore").exists() else ""
    for name in (*PIPELINE, *CONTENT):
        copy(template_root() / name, root / name)
    (root / ".gitignore").write_text(ignored + (root / ".gitignore").read_text())
    _configure_dvc(root, cache=None)


def study_workspace(base: Workspace, name: str, root: Path | None) -> Workspace:
    """Expand a preset into a workspace of its own, which shares the DVC cache of `base`."""
    workspace = Workspace(root or default_root(base, name))
    params = _expand(base, name, workspace.root)
    target, expanded = workspace.root / "params.yaml", workspace.state / "preset.yaml"
    if not expanded.exists() and workspace.root.exists() and any(workspace.root.iterdir()):
        raise SpanmillError(f"{workspace.root}: this folder is in use. Choose a new or empty one.")
    if target.exists() and (found := workspace.params.study.name) != name:
        raise SpanmillError(f"{workspace.root}: this workspace holds the study {found!r}. Choose another.")
    with workspace.exclusively():
        if target.exists() and read_yaml(target) != read_yaml(expanded):
            log.info("%s was edited, so it is kept. Delete it to return to the preset.", target)
        else:
            target.unlink(missing_ok=True)
            write_yaml(expanded, params)
            write_yaml(target, params)
        for entry in PIPELINE:
            copy(base.root / entry, workspace.root / entry)
    if not (workspace.root / ".dvc" / "config").exists():
        _configure_dvc(workspace.root, cache=(base.root / ".dvc" / "cache").resolve())
    return Workspace(workspace.root)


def default_root(base: Workspace, study: str) -> Path:
    return base.root / "workspaces" / study


def _expand(base: Workspace, name: str, root: Path) -> dict[str, Any]:
    params, presets = base.params, {path.stem: path for path in (base.root / "studies").glob("*.yaml")}
    content = read_yaml(base.root / "params.yaml")
    if name != params.study.name:
        if name not in presets:
            raise SpanmillError(unknown_name("study", name, [params.study.name, *presets]))
        preset = parse(Preset, read_yaml(presets[name]), str(presets[name]))
        try:
            content = preset.expand(name, params, content)
        except SpanmillError as error:
            raise SpanmillError(f"{presets[name]}: {error}") from None
        parse_params(content, presets[name])
    archives = content.get("archives", {}).values()
    paths = [(entry, "path") for entry in (*content["corpora"].values(), *archives)]
    paths += [(entry, "model") for entry in archives if not base.cell_of(entry["model"])]
    paths += [(entry, "rules") for entry in archives]
    for entry, key in paths:
        if entry.get(key):
            entry[key] = _from(root, base.root, entry[key])
    for tagger, row in content["taggers"].items():
        for path in parse_tagger(tagger, row, tagger).paths():
            if (base.root / path).exists():  # or else it is a Hub id or a package
                row |= {
                    key: _swapped(value, path, _from(root, base.root, path))
                    for key, value in row.items()
                    if key != "family"
                }
    return content


def _from(root: Path, base: Path, path: str) -> str:
    """A path that starts at `base`, as seen from `root`."""
    if Path(path).expanduser().is_absolute():
        return path
    return os.path.relpath((base / path).resolve(), root.resolve())


def _swapped(value: Any, old: str, new: str) -> Any:
    """A path is a whole setting, or follows a colon, perhaps in a list or a grid."""
    if isinstance(value, dict):
        return {key: _swapped(item, old, new) for key, item in value.items()}
    if isinstance(value, list):
        return [_swapped(item, old, new) for item in value]
    return value.removesuffix(old) + new if f":{value}".endswith(f":{old}") else value


def _configure_dvc(root: Path, cache: Path | None) -> None:
    lines = ["[core]", "    analytics = false", "    check_update = false"]
    if not (root / ".git").exists():
        lines.append("    no_scm = true")
    if cache:
        lines += ["[cache]", f'    dir = "{os.path.relpath(cache, (root / ".dvc").resolve())}"']
    (root / ".dvc").mkdir(exist_ok=True)
    (root / ".dvc" / ".gitignore").write_text("/config.local\n/tmp\n/cache\n")
    (root / ".dvc" / "config").write_text("\n".join(lines) + "\n")
