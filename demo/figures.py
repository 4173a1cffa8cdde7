"""What the client and nginx measured, to set beside the agent's budgets and to keep on disk."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from demo.okhttp import Call


@dataclass(frozen=True)
class Figures:
    title: str
    setup: str
    client: Call
    nginx_request_ms: float
    nginx_upstream_ms: float


def save(all_figures: list[Figures], path: Path) -> None:
    path.write_text(json.dumps([asdict(figures) for figures in all_figures], indent=2) + "\n")


def load(path: Path) -> list[Figures]:
    return [
        Figures(**{**fields, "client": Call(**fields["client"])})
        for fields in json.loads(path.read_text())
    ]
