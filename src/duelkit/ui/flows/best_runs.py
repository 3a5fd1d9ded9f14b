"""A game's table of best runs: adding a run to it, and listing it."""

from datetime import date

from duelkit.campaign.run import Run
from duelkit.packs import Pack
from duelkit.storage.files import StorageError
from duelkit.storage.records import RunRecord, add_record, best_runs
from duelkit.support.language import tr, trn
from duelkit.ui.flows.saving import storage_name


def record_run(pack: Pack, run: Run) -> str:
    """Enter a run that has ended in the table. Return a line for the player, or nothing if it ranks too low."""
    has_won = run.result == "won"
    record = RunRecord(
        wins=run.wins,
        level=run.level,
        finished=has_won or run.is_endless,  # endless play is offered only after the last fight has been won
        ended_at="" if has_won else run.place.name,
        date=date.today().isoformat(),
        seed=run.seed,
        label=run.label,
        ending=run.ending,
    )
    try:
        rank = add_record(storage_name(pack), record)
    except StorageError as error:
        return tr("The run could not be added to your best runs: {error}", error=error)
    return tr("Number {place} among your best runs.", place=rank) if rank else ""


def best_runs_page(pack: Pack) -> tuple[str, ...]:
    """Return a line for each run in the table, or else one that says why there are none."""
    try:
        records = best_runs(storage_name(pack))
    except StorageError as error:
        return (tr("{error}. The file has been kept.", error=error),)
    if not records:
        return (tr("No run has ended yet."),)
    return tuple(f"{rank}. {_record_text(pack, record)}" for rank, record in enumerate(records, start=1))


def _record_text(pack: Pack, record: RunRecord) -> str:
    """Describe a run, as in "4 wins, level 3: fell to Ogre (2024-05-01, seed 7)"."""
    score = trn("{count} win, level {level}", "{count} wins, level {level}", record.wins, level=record.level)
    origin = record.label or tr("{date}, seed {seed}", date=record.date, seed=record.seed)
    return f"{score}: {_how_it_ended(pack, record)} ({origin})"


def _how_it_ended(pack: Pack, record: RunRecord) -> str:
    if ending := pack.world.storybook.endings.get(record.ending):
        return ending.name
    if not record.ended_at:
        return tr("finished")
    if record.finished:
        return tr("finished, then fell to {ended_at}", ended_at=record.ended_at)
    return tr("fell to {ended_at}", ended_at=record.ended_at)
