"""A game's table of best runs."""

from duelkit.engine.base.schema import Definition, Text, Whole
from duelkit.storage.files import StorageError
from duelkit.storage.slots import Slot

TABLE_LENGTH = 10


class Record(Definition):
    wins: Whole
    level: Whole
    finished: bool
    ended_at: Text
    date: Text
    seed: int
    label: Text = ""
    ending: Text = ""


class _Table(Definition):
    runs: list[Record]


def _slot(game: str) -> Slot[_Table]:
    return Slot(f"records/{game}", "records", _Table)


def best_runs(game: str) -> list[Record]:
    table, fault = _slot(game).read_or_backup()
    if fault and table is None:
        raise StorageError(fault)
    return table.runs if table else []


def add_record(game: str, record: Record) -> int | None:
    """The record's place, from 1, if it makes the table."""
    slot = _slot(game)
    try:
        slot.claim(wait=1)
        try:
            table: _Table | None = slot.read()
        except StorageError:
            table = slot.read_backup()  # writing sets an unreadable file aside
        runs = [*(table.runs if table else ()), record]
        runs = sorted(runs, key=lambda run: (-run.finished, -run.wins, -run.level))[:TABLE_LENGTH]
        slot.write(_Table(runs=runs).to_json())
    finally:
        slot.release()
    return next((place for place, run in enumerate(runs, start=1) if run is record), None)
