"""`tune` finds the value of one number that gives a wanted win rate, and `sweep` measures a range of its values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from duelkit.engine.base import limits
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.measures.statistics import Estimate
from duelkit.lab.report.schema import Report
from duelkit.lab.running.workers import Workers, prepare_workers
from duelkit.lab.studies.win_rate_curve import WinRateCurve
from duelkit.packs import Pack
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

_TOLERANCE = 0.02  # a value is accepted if its interval comes this near to the target
_BISECTION_TOLERANCE = _TOLERANCE / 4
_MAX_ATTEMPTS = 3
_CONFIRMATION_FACTOR = 2  # times the games for each value of the search
_MIN_CONFIRMATION_GAMES = 600
_RETRY_FACTOR = 3  # times the games of the first search, and again for the second retry
_MIN_RETRY_GAMES = 300
_VALUE_DIGITS = 9  # rounding to these drops the noise of binary fractions

# The search steps out from the number by these multiples of its own size.
_OUTWARD_STRIDES = (0.2, 0.6, 1.5, 4, 12, 100)
_STRIDES_TO_ZERO = (0.2, 0.45, 0.7, 0.9, 1)  # downwards from a positive number, which is never tried below 0
_MIN_SIZE_IN_STEPS = 5  # so that a number at or near 0 still moves

_DEFAULT_SWEEP_STEPS = 10
_MAX_SWEEP_STEPS = 200
_ROUNDING_SLACK = 1e-9  # so that a range of a whole number of steps does not lose the last to binary fractions


class _Bracket(NamedTuple):
    """Two neighbouring values that were tried, between which the win rate passes the target."""

    low: float
    high: float


@dataclass
class _Direction:
    """One of the two ways that the search steps out from the number's own value."""

    values_left: list[float]
    last_miss: float = 0.0  # how far the win rate at its latest value was from the target


def tune(
    pack: Pack | PackName,
    scenario: str,
    key: str,
    target: float,
    *,
    step: float | None = None,
    games: int | None = None,
    seed: int = 0,
    agents: Sequence[str] = (),
    workers: int | Workers | None = None,
) -> Report:
    """Find a value for the number at `key` that gives the `target` win rate in a scenario, or in the "campaign".

    `step` is the finest change to try. It changes no file, and returns what `duelkit tune --json` prints, except
    for the key "written".
    """
    is_step_valid = step is None or 0 < step < math.inf
    if not (0 <= target <= 1 and is_step_valid):
        raise DuelkitError("the target must be from 0 to 100%, and the step above 0")
    pack = as_pack(pack)
    workers = prepare_workers(workers)
    curve = WinRateCurve(pack, scenario=scenario, key=key, agents=agents, games=games, workers=workers)
    tuner = _Tuner(curve, target=target, step=step or _default_step(curve.original_value))
    try:
        tuner.run(seed)
    except KeyboardInterrupt:
        workers.interrupted = True

    found = tuner.confirmed is not None and tuner.is_on_target(tuner.confirmed)
    return {
        **curve.to_json(target),
        "found": found,
        "value": tuner.nearest if found else None,
        "nearest": tuner.nearest,
        "confirmed": tuner.confirmed,
        "games": tuner.confirmation_games if tuner.confirmed else 0,
        "reason": None if found or workers.interrupted else tuner.failure,
    }


def _default_step(value: float) -> float:
    """1 for a whole number, so that it stays whole, and otherwise a unit of its third significant digit."""
    if isinstance(value, int):
        return 1
    magnitude = math.floor(math.log10(abs(value) or 1))
    step: float = 10 ** (magnitude - 2)
    return step


class _Tuner:
    """Searches a curve for a target win rate. It keeps its results as it goes, so that Ctrl-C leaves what is known."""

    def __init__(self, curve: WinRateCurve, *, target: float, step: float) -> None:
        self._curve = curve
        self._target = target
        self._step = step
        self.confirmation_games = max(_CONFIRMATION_FACTOR * curve.games_per_value, _MIN_CONFIRMATION_GAMES)
        self.nearest: float | None = None  # the best value of the latest search
        self.confirmed: Estimate | None = None  # the win rate of the latest confirmation
        self.failure: str | None = None  # why the latest attempt failed

    def run(self, seed: int) -> None:
        """Search for the best value, and confirm it on fresh seeds. If only the confirmation misses, try again."""
        curve = self._curve
        for attempt in range(_MAX_ATTEMPTS):
            if attempt == 0:
                search_seed = seed
                confirmation_seed = derive_seed(seed, "confirm")
            else:  # the last search had unlucky seeds, so this one has more, and others
                search_seed = derive_seed(seed, "again", attempt)
                confirmation_seed = derive_seed(seed, "confirm", attempt)
                curve.games_per_value = max(_RETRY_FACTOR * curve.games_per_value, _MIN_RETRY_GAMES)
                curve.estimates.clear()

            self._step_outwards(search_seed)
            self._bisect(search_seed)
            nearest = min(curve.estimates, key=lambda value: (self._miss(value), abs(value - curve.original_value)))
            self.nearest = nearest
            if not self.is_on_target(curve.estimates[nearest]):
                self.confirmed = None
                self.failure = self._describe_curve()
                return
            if self._confirm(nearest, confirmation_seed):
                return

    def is_on_target(self, win_rate: Estimate) -> bool:
        """Whether a win rate's interval comes near enough to the target."""
        return win_rate["low"] - _TOLERANCE <= self._target <= win_rate["high"] + _TOLERANCE

    def _miss(self, value: float) -> float:
        """How far the win rate at a tried value is from the target."""
        return abs(self._curve.win_rate_at(value) - self._target)

    def _snap(self, value: float) -> float:
        """The nearest multiple of the step, as a whole number if the step is one."""
        snapped = round(round(value / self._step) * self._step, _VALUE_DIGITS)
        return int(snapped) if float(self._step).is_integer() else snapped

    def _step_outwards(self, seed: int) -> None:
        """Try values ever further from the original until the target is bracketed, or there are none left.

        Each time, it goes on in the direction whose last value came nearer.
        """
        curve = self._curve
        start = curve.original_value
        size = max(abs(start), _MIN_SIZE_IN_STEPS * self._step)
        higher = [self._snap(start + size * stride) for stride in _OUTWARD_STRIDES]
        if start > 0:
            lower = [max(0, self._snap(start - size * stride)) for stride in _STRIDES_TO_ZERO]
        else:
            lower = [self._snap(start - size * stride) for stride in _OUTWARD_STRIDES]

        directions = [_Direction(higher), _Direction(lower)]
        curve.try_value(start, seed)
        while directions and self._nearest_bracket() is None:
            direction = min(directions, key=lambda direction: direction.last_miss)
            value = direction.values_left.pop(0)
            if curve.try_value(value, seed):
                direction.last_miss = self._miss(value)
            directions = [direction for direction in directions if direction.values_left]

    def _bisect(self, seed: int) -> None:
        """Halve the bracket until one end is close to the target, or no allowed value lies between its ends."""
        while (bracket := self._nearest_bracket()) is not None:
            if min(self._miss(bracket.low), self._miss(bracket.high)) < _BISECTION_TOLERANCE:
                return
            middle = self._snap((bracket.low + bracket.high) / 2)
            if not bracket.low < middle < bracket.high:
                return
            if not self._curve.try_value(middle, seed):
                return

    def _nearest_bracket(self) -> _Bracket | None:
        """The bracket that is nearest to the original value, or None if the win rate never passes the target."""
        curve = self._curve
        brackets = []
        for low, high in pairwise(sorted(curve.estimates)):
            win_rates = (curve.win_rate_at(low), curve.win_rate_at(high))
            if min(win_rates) <= self._target <= max(win_rates):
                brackets.append(_Bracket(low, high))

        def distance_from_original(bracket: _Bracket) -> float:
            return min(abs(end - curve.original_value) for end in bracket)

        return min(brackets, key=distance_from_original, default=None)

    def _confirm(self, value: float, seed: int) -> bool:
        """Measure a value again on fresh seeds, however long its battles are, and say whether it is on target."""
        games = self.confirmation_games
        self.confirmed = self._curve.measure(value, seed=seed, games=games, rounds_per_game=limits.MAX_ROUNDS)
        if self.is_on_target(self.confirmed):
            return True
        self.failure = (
            f"{value:g} gave {self._curve.win_rate_at(value):.1%} in the search, "
            f"but {self.confirmed['value']:.1%} on {games:,} fresh seeds; try more games"
        )
        return False

    def _describe_curve(self) -> str:
        """Why no value gives the target: the win rate jumps over it, or never gets there."""
        curve = self._curve
        if (bracket := self._nearest_bracket()) is not None:
            before = f"{curve.win_rate_at(bracket.low):.1%} at {bracket.low:g}"
            after = f"{curve.win_rate_at(bracket.high):.1%} at {bracket.high:g}"
            return f"it goes from {before} to {after}, in steps of {self._step:g}"
        values = f"from {min(curve.estimates):g} to {max(curve.estimates):g}"
        win_rates = [curve.win_rate_at(value) for value in curve.estimates]
        if min(win_rates) == max(win_rates):
            return f"it stays at {win_rates[0]:.1%} for every value {values}"
        return f"it stays between {min(win_rates):.1%} and {max(win_rates):.1%} for the values {values}"


def sweep(
    pack: Pack | PackName,
    scenario: str,
    key: str,
    low: float,
    high: float,
    *,
    step: float | None = None,
    games: int | None = None,
    seed: int = 0,
    agents: Sequence[str] = (),
    workers: int | Workers | None = None,
) -> Report:
    """Measure the win rate at each step of the number at `key`, from `low` to `high`.

    It returns what `duelkit tune --sweep --json` prints. `refused` lists the values that the rules do not allow.
    """
    pack = as_pack(pack)
    workers = prepare_workers(workers)
    curve = WinRateCurve(pack, scenario=scenario, key=key, agents=agents, games=games, workers=workers)
    values = _sweep_values(low, high, step, is_whole_number=isinstance(curve.original_value, int))
    refused = []
    try:
        for value in values:
            as_written = int(value) if float(value).is_integer() else value
            if not curve.try_value(as_written, seed):
                refused.append(value)
    except KeyboardInterrupt:
        workers.interrupted = True
    return {**curve.to_json(target=None), "refused": refused}


def _sweep_values(low: float, high: float, step: float | None, *, is_whole_number: bool) -> list[float]:
    """Each step of a range, and its end. By default there are ten steps, and a whole number stays whole if it can."""
    is_range_valid = -limits.MAX_NUMBER < low < high < limits.MAX_NUMBER
    is_step_valid = step is None or (high - low) / _MAX_SWEEP_STEPS <= step < math.inf
    if not (is_range_valid and is_step_valid):
        raise DuelkitError(f"a sweep goes from a lower number to a higher one, in at most {_MAX_SWEEP_STEPS} steps")
    if not step:
        step = (high - low) / _DEFAULT_SWEEP_STEPS
        if is_whole_number and float(low).is_integer() and float(high).is_integer():
            step = math.ceil(step)
    step_count = int((high - low) / step + _ROUNDING_SLACK)
    values = [round(low + index * step, _VALUE_DIGITS) for index in range(step_count + 1)]
    return list(dict.fromkeys([*values, high]))
