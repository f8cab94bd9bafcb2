"""Files that lie beside a data file and belong to it."""

from pathlib import Path

LABEL_FILE = "label.json"  # names the integer tags


def other_half(path: Path) -> Path | None:
    """In brat, the text of an .ann file, or the annotations of a .txt file, if they are there."""
    suffix = {".ann": ".txt", ".txt": ".ann"}.get(path.suffix.lower())
    halves = [path.with_suffix(suffix), path.with_suffix(suffix.upper())] if suffix else []
    return next((half for half in halves if half.is_file()), None)


def files_needed(path: Path) -> list[Path]:
    """A file or folder, and whatever lies beside it that its reader uses."""
    beside = [path.with_name(LABEL_FILE), other_half(path)] if path.is_file() else []
    return list(dict.fromkeys(file for file in (path, *beside) if file and file.exists()))
