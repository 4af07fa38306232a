"""The corpus's entries point at real tables, and say what each one holds."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Entry:
    """An entry gives one table's place and its true reading. README.md explains the fields."""

    id: str
    repository: str
    commit: str
    path: str | list[str]
    field: str
    language: str
    n_datasets: int
    n_resamples: int
    levels: list[str]
    metrics: dict[str, dict[str, float]]
    traps: list[str]
    table: str | None = None
    page: int | None = None
    n_methods: int | None = None

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path,) if isinstance(self.path, str) else tuple(self.path)

    @property
    def is_paper(self) -> bool:
        return self.table is not None

    @property
    def part(self) -> str:
        """The repository decides the part, so that no author's habits are in both."""
        digest = hashlib.sha256(self.repository.lower().encode()).hexdigest()
        return "test" if int(digest, 16) % 3 == 0 else "train"


def load_entries(folder: Path = FOLDER) -> list[Entry]:
    """Read the entries of every JSON Lines file in the folder."""
    files = sorted(folder.glob("*.jsonl"))
    lines = (line for file in files for line in file.read_text(encoding="utf-8").split("\n"))
    return [Entry(**json.loads(line)) for line in lines if line.strip()]
