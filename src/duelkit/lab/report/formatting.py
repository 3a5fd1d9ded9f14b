"""Small pieces of a result in words, which tables, charts and findings share."""

from collections.abc import Sequence
from typing import TypeVar

from duelkit.lab.report.schema import LedgerEntry, TargetResult
from duelkit.packs.targets import is_rate_measure

T = TypeVar("T")

_MIN_SHARE_SHOWN = 0.005  # a smaller share would be rounded to 0%
_LEDGER_LABELS = {
    "start": "At the start",
    "fights": "Fights",
    "place": "{}",
    "buy": "Buying {}",
    "sell": "Selling {}",
    "use": "Using {}",
}


def format_share(share: float) -> str:
    """A share as a whole percentage. Exactly none is "-", and a trace is "<1%"."""
    if not share:
        return "-"
    return f"{share:.0%}" if share >= _MIN_SHARE_SHOWN else "<1%"


def _format_measure(target: TargetResult, value: float) -> str:
    """A value of a target's measure: a percentage for a rate, and a plain number otherwise."""
    if is_rate_measure(target["measure"]):
        return f"{value:.1%}".replace(".0%", "%")
    return f"{value:.4g}"


def format_target_range(target: TargetResult) -> str:
    """The range that a target asks for, such as "40% to 60%" or "at least 3"."""
    minimum = target["min"]
    maximum = target["max"]
    if minimum is None:
        assert maximum is not None  # a target with neither is refused when the pack loads
        return f"at most {_format_measure(target, maximum)}"
    if maximum is None:
        return f"at least {_format_measure(target, minimum)}"
    return f"{_format_measure(target, minimum)} to {_format_measure(target, maximum)}"


def format_target_measurement(target: TargetResult) -> str:
    """What was measured for a target, with its interval, such as "52% (48% to 56%)"."""
    if not target["games"]:
        return "never reached"
    measured = target["measured"]
    value = _format_measure(target, measured["value"])
    low = _format_measure(target, measured["low"])
    high = _format_measure(target, measured["high"])
    return f"{value} ({low} to {high})"


def ledger_label(entry: LedgerEntry) -> str:
    """Where a sum of money came from or went, such as "Buying Potion"."""
    return _LEDGER_LABELS[entry["how"]].format(entry["name"])


def both_ends(rows: Sequence[T], limit: int | None) -> Sequence[T]:
    """Shorten a sorted list to `limit` rows: two thirds from its start, and one third from its end."""
    if limit is None or len(rows) <= limit:
        return rows
    from_end = limit // 3
    return [*rows[: limit - from_end], *rows[-from_end:]]
