from dataclasses import dataclass
from pathlib import Path

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """Predictions that another tool has made, in any format that spanmill reads."""

    path: str  # a file, or a folder with those of every corpus
    tag_column: int | str | None = None  # by default the last, or else `spans`
    tool: str = "another tool"  # for the report

    def obstacle(self) -> str | None:
        return (
            None if Path(self.path).exists() else f"there is no file or folder {self.path}. Correct `path`."
        )

    def loading_obstacle(self) -> str | None:
        return None

    def paths(self) -> list[str | None]:
        return [self.path]

    def is_ready_made(self) -> bool:
        return True

    def is_timed(self) -> bool:
        return False

    def __str__(self) -> str:
        return f"Predictions of {self.tool}, from {Path(self.path).name}"
