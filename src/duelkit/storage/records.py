"""Stores each game's table of best runs."""

from duelkit.engine.base.schema import Definition, Text, Whole
from duelkit.storage.files import StorageError
from duelkit.storage.slots import Slot

MAX_RECORDS = 10


class RunRecord(Definition):
    """A run that has ended, as the table of best runs shows it."""

    wins: Whole
    level: Whole
    finished: bool  # whether it won the campaign, even if it then fell in endless play
    ended_at: Text  # the name of the place where it fell, if it did
    date: Text
    seed: int
    label: Text = ""  # such as the day of a daily seed
    ending: Text = ""  # the id of the named ending, if it reached one


class _RecordTable(Definition):
    """The body of a records file, with the best run first."""

    runs: list[RunRecord]


def _slot(game: str) -> Slot[_RecordTable]:
    return Slot(f"records/{game}", kind="records", model=_RecordTable)


def best_runs(game: str) -> list[RunRecord]:
    """Return a game's records, the best first. Raises `StorageError` if neither the file nor its backup is readable."""
    table, fault = _slot(game).read_or_backup()
    if fault and table is None:
        raise StorageError(fault)
    return table.runs if table else []


def add_record(game: str, record: RunRecord) -> int | None:
    """Enter a run in a game's table. Return its rank, counted from 1, or None if it is not good enough to stay."""
    slot = _slot(game)
    with slot.locked():
        table = slot.read_for_update()
        earlier_runs = table.runs if table else []
        runs = sorted([*earlier_runs, record], key=_merit, reverse=True)[:MAX_RECORDS]
        slot.write(_RecordTable(runs=runs).to_json())
    return next((rank for rank, run in enumerate(runs, start=1) if run is record), None)


def _merit(record: RunRecord) -> tuple[bool, int, int]:
    """Return what runs are ranked by. The sort is stable, so of two equal runs the earlier stays ahead."""
    return record.finished, record.wins, record.level
