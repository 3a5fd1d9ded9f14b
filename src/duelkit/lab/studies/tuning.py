"""Finds the value of one number that gives a win rate."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from duelkit.engine.base import limits
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.errors import DuelkitError, PackError, RuleError, dotted, unknown
from duelkit.lab.measures.statistics import Estimate, wilson
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.jobs import affordable, battle_job, run_job
from duelkit.lab.running.workers import Workers
from duelkit.packs import Pack
from duelkit.packs.loader import as_pack, build
from duelkit.packs.read import key_paths
from duelkit.packs.read.lookup import PackName, open_pack

CAMPAIGN = "campaign"
TOLERANCE = 0.02
ATTEMPTS = 3
MOST_VALUES = 200
FEWEST_TO_CONFIRM = 600
LONG_BATTLE = 150  # rounds; a value that drags battles out further gets fewer games while searching
_UPWARDS = (0.2, 0.6, 1.5, 4, 12, 100)  # times the number's own size, added to it
_DOWNWARDS = (0.2, 0.45, 0.7, 0.9, 1)  # and taken from it: a positive number is never tried below 0


class _Dial:
    """The win rate as a function of the number. Every value plays the same seeds, so that the curve is smooth."""

    def __init__(
        self, pack: Pack, scenario: str, key: str, agents: Sequence[str], games: int | None, workers: Workers
    ) -> None:
        self.documents, self.allow_code = open_pack(pack.address), bool(pack.scripts)
        if build(self.documents, self.allow_code).digest != pack.digest:
            raise DuelkitError("tune works on a pack's files, and this pack differs from them")
        self.path = key_paths.as_written(self.documents.tables, key_paths.parse_key(key))
        self.start = self._current(pack)
        self.whole_campaign = scenario == CAMPAIGN and scenario not in pack.scenarios
        if not self.whole_campaign and scenario not in pack.scenarios:
            raise DuelkitError(
                unknown("scenario", scenario, [*pack.scenarios, CAMPAIGN] if pack.has_campaign else pack.scenarios)
            )
        self.scenario, self.agents, self.workers = scenario, agents, workers
        self.games = games or (300 if self.whole_campaign else 1000)
        self.rates: dict[float, Estimate] = {}

    def _current(self, pack: Pack) -> float:
        tables, path = self.documents.tables, self.path
        if len(path) == 4 and (path[0], path[2]) == ("units", "stats") and path[1] in pack.units:
            stat = pack.rules.stats.get(str(path[3]))
            if stat and key_paths.find(tables, path) is None:
                return stat.default
        if (value := key_paths.find(tables, path)) is None:
            numbers = [dotted(key) for key, leaf in key_paths.leaves(tables) if isinstance(leaf, int | float)]
            alike = [key for key in numbers if set(path) <= set(key_paths.parse_key(key))]
            raise DuelkitError(unknown("key", dotted(path), alike or numbers))
        if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
            kind = "a formula or a text" if isinstance(value, str) else "no single number"
            raise DuelkitError(f"{dotted(path)} is {kind}, and only a plain number can be tuned")
        return value

    def measure(self, value: float, seed: int, games: int, rounds_each: int = LONG_BATTLE) -> Estimate:
        tables = key_paths.with_value(self.documents.tables, self.path, value)
        pack = build(replace(self.documents, tables=tables), self.allow_code)
        job = (
            run_job(pack, self.agents, seed, quick=True)
            if self.whole_campaign
            else battle_job(pack, self.scenario, self.agents, seed, quick=True)
        )
        tally = self.workers.run_one(job, range(affordable(job, games, rounds_each)))
        if self.workers.interrupted:
            raise KeyboardInterrupt
        return wilson(tally["winner", 0], tally.games)

    def try_value(self, value: float, seed: int) -> bool:
        """False if the rules do not allow it."""
        try:
            if value not in self.rates:
                self.rates[value] = self.measure(value, seed, self.games)
        except (PackError, RuleError):
            if value == self.start:
                raise
        return value in self.rates

    def to_json(self, pack: Pack) -> Report:
        tried = [{"value": value, "win_rate": rate} for value, rate in sorted(self.rates.items())]
        asked = {"pack": pack.id, "scenario": self.scenario, "key": dotted(self.path), "was": self.start}
        return {**asked, "tried": tried, "interrupted": self.workers.interrupted}


def _snapped(value: float, step: float) -> float:
    near = round(round(value / step) * step, 9)
    return int(near) if float(step).is_integer() else near


def _crossing(dial: _Dial, target: float) -> tuple[float, float] | None:
    """The neighbouring values, nearest to the start, between which the win rate passes the target."""
    tried = sorted((value, rate["value"] - target) for value, rate in dial.rates.items())
    spans = [(a, b) for (a, below), (b, above) in pairwise(tried) if below * above <= 0]
    return min(spans, key=lambda span: min(abs(end - dial.start) for end in span), default=None)


def _search(dial: _Dial, target: float, step: float, seed: int) -> None:
    size = max(abs(dial.start), 5 * step)
    ladders = [
        [_snapped(dial.start + size * part, step) for part in _UPWARDS],
        [_snapped(dial.start - size * part, step) for part in (_DOWNWARDS if dial.start > 0 else _UPWARDS)],
    ]
    ladders[1] = [max(0, value) if dial.start > 0 else value for value in ladders[1]]
    misses = [0.0, 0.0]  # by how much each direction's last value missed; the nearer goes on
    dial.try_value(dial.start, seed)
    while any(ladders) and not _crossing(dial, target):
        way = min((way for way in (0, 1) if ladders[way]), key=misses.__getitem__)
        if dial.try_value(value := ladders[way].pop(0), seed):
            misses[way] = abs(dial.rates[value]["value"] - target)
    while span := _crossing(dial, target):
        middle = _snapped(sum(span) / 2, step)
        close_enough = min(abs(dial.rates[end]["value"] - target) for end in span) < TOLERANCE / 4
        if close_enough or not span[0] < middle < span[1] or not dial.try_value(middle, seed):
            return


def _reaches(rate: Estimate, target: float) -> bool:
    return rate["low"] - TOLERANCE <= target <= rate["high"] + TOLERANCE


def _why_not(dial: _Dial, target: float, step: float) -> str:
    rates = {value: rate["value"] for value, rate in dial.rates.items()}
    if span := _crossing(dial, target):
        low, high = span
        return f"it goes from {rates[low]:.1%} at {low:g} to {rates[high]:.1%} at {high:g}, in steps of {step:g}"
    tried, least, most = f"from {min(rates):g} to {max(rates):g}", min(rates.values()), max(rates.values())
    if least == most:
        return f"it stays at {least:.1%} for every value {tried}"
    return f"it stays between {least:.1%} and {most:.1%} for the values {tried}"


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
    """The result as `duelkit tune --json` prints it, but for `written`. No file is changed."""
    if not 0 <= target <= 1 or (step is not None and not 0 < step < math.inf):
        raise DuelkitError("the target must be from 0 to 100%, and the step above 0")
    pack = as_pack(pack)
    dial = _Dial(pack, scenario, key, agents, games, Workers.of(workers))
    step = step or (1 if isinstance(dial.start, int) else 10 ** (math.floor(math.log10(abs(dial.start) or 1)) - 2))
    best, confirmed, reason = None, None, None
    to_confirm = max(2 * dial.games, FEWEST_TO_CONFIRM)
    try:
        for attempt in range(ATTEMPTS):
            _search(dial, target, step, derive_seed(seed, "again", attempt) if attempt else seed)
            best = min(
                dial.rates, key=lambda value: (abs(dial.rates[value]["value"] - target), abs(value - dial.start))
            )
            if not _reaches(dial.rates[best], target):
                confirmed, reason = None, _why_not(dial, target, step)
                break
            confirmed = dial.measure(
                best, derive_seed(seed, "confirm", *[attempt] * bool(attempt)), to_confirm, limits.ROUNDS
            )
            if _reaches(confirmed, target):
                break
            seen = f"{best:g} gave {dial.rates[best]['value']:.1%} in the search"
            reason = f"{seen}, but {confirmed['value']:.1%} on {to_confirm:,} fresh seeds; try more games"
            if attempt + 1 < ATTEMPTS:  # the search's seeds were unlucky, so it goes on with more, and others
                dial.games, dial.rates = max(3 * dial.games, FEWEST_TO_CONFIRM // 2), {}
    except KeyboardInterrupt:
        dial.workers.interrupted = True
    found = confirmed is not None and _reaches(confirmed, target)
    return {
        **dial.to_json(pack),
        "target": target,
        "found": found,
        "value": best if found else None,
        "nearest": best,
        "confirmed": confirmed,
        "games": to_confirm if confirmed else 0,
        "reason": None if found or dial.workers.interrupted else reason,
    }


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
    """The win rate at each value from `low` to `high`, as `duelkit tune --sweep --json` prints it."""
    pack = as_pack(pack)
    dial = _Dial(pack, scenario, key, agents, games, Workers.of(workers))
    if not -limits.NUMBER < low < high < limits.NUMBER or (
        step is not None and not (high - low) / MOST_VALUES <= step < math.inf
    ):
        raise DuelkitError(f"a sweep goes from a lower number to a higher one, in at most {MOST_VALUES} steps")
    is_whole = isinstance(dial.start, int) and float(low).is_integer() and float(high).is_integer()
    step = step or (math.ceil((high - low) / 10) if is_whole else (high - low) / 10)
    values = [round(low + index * step, 9) for index in range(int((high - low) / step + 1e-9) + 1)]
    refused = []
    try:
        for value in dict.fromkeys([*values, high]):
            if not dial.try_value(int(value) if float(value).is_integer() else value, seed):
                refused.append(value)
    except KeyboardInterrupt:
        dial.workers.interrupted = True
    return {**dial.to_json(pack), "target": None, "refused": refused}
