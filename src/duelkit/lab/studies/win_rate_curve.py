"""The win rate as a function of one number in a pack's files, which `tune` and `sweep` both measure."""

import math
from collections.abc import Sequence
from dataclasses import replace

from duelkit.engine.base.errors import DuelkitError, PackError, RuleError, format_key_path, unknown_name_message
from duelkit.lab.measures.outcomes import win_rate
from duelkit.lab.measures.statistics import Estimate
from duelkit.lab.report.schema import Curve, CurvePoint
from duelkit.lab.running.jobs import GameJob, affordable_games, make_battle_job, make_campaign_job
from duelkit.lab.running.workers import Workers
from duelkit.packs import Pack
from duelkit.packs.loader import build_pack
from duelkit.packs.read import key_paths
from duelkit.packs.read.lookup import open_pack

_CAMPAIGN = "campaign"  # in place of a scenario's id
_DEFAULT_BATTLES = 1000  # for each value
_DEFAULT_PLAYTHROUGHS = 300
_LONG_BATTLE_ROUNDS = 150  # a value that drags battles out further gets fewer games


class WinRateCurve:
    """Measures the win rate at any value of one number, by building the pack again with that value in it.

    Try every value on the same seed, so that the curve is smooth.
    """

    def __init__(
        self, pack: Pack, *, scenario: str, key: str, agents: Sequence[str], games: int | None, workers: Workers
    ) -> None:
        self._pack = pack
        self._documents = open_pack(pack.address)
        self._allow_code = pack.has_code
        if build_pack(self._documents, self._allow_code).digest != pack.digest:
            raise DuelkitError("tune works on a pack's files, and this pack differs from them")
        self._path = key_paths.path_as_written(self._documents.tables, key_paths.parse_key(key))
        self.original_value = self._read_value()

        self._plays_campaign = scenario == _CAMPAIGN and scenario not in pack.scenarios
        if not self._plays_campaign and scenario not in pack.scenarios:
            choices = [*pack.scenarios, _CAMPAIGN] if pack.has_campaign else pack.scenarios
            raise DuelkitError(unknown_name_message("scenario", scenario, choices))
        self._scenario = scenario
        self._agents = agents
        self._workers = workers
        default_games = _DEFAULT_PLAYTHROUGHS if self._plays_campaign else _DEFAULT_BATTLES
        self.games_per_value = games or default_games
        self.estimates: dict[float, Estimate] = {}  # of the win rate, by each value that has been tried

    def _read_value(self) -> float:
        """The number as the pack has it. Raises `DuelkitError` if the key names nothing, or no plain number."""
        value = key_paths.value_at(self._documents.tables, self._path)
        if value is None:
            value = self._default_stat()
        if value is None:
            raise DuelkitError(unknown_name_message("key", format_key_path(self._path), self._keys_to_suggest()))
        is_a_number = isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
        if not is_a_number:
            kind = "a formula or a text" if isinstance(value, str) else "no single number"
            raise DuelkitError(f"{format_key_path(self._path)} is {kind}, and only a plain number can be tuned")
        number: float = value
        return number

    def _default_stat(self) -> float | None:
        """The stat's default, if the key is `units.UNIT.stats.STAT`. A unit need not write every stat."""
        match self._path:
            case ("units", unit, "stats", str(stat)) if unit in self._pack.units and stat in self._pack.rules.stats:
                return self._pack.rules.stats[stat].default
        return None

    def _keys_to_suggest(self) -> list[str]:
        """The keys of the pack's numbers: those that hold every part of the unknown key or, if none does, all."""
        leaves = key_paths.leaves(self._documents.tables)
        numeric_keys = [format_key_path(path) for path, leaf in leaves if isinstance(leaf, int | float)]
        similar_keys = [key for key in numeric_keys if set(self._path) <= set(key_paths.parse_key(key))]
        return similar_keys or numeric_keys

    def measure(self, value: float, *, seed: int, games: int, rounds_per_game: int = _LONG_BATTLE_ROUNDS) -> Estimate:
        """Measure the win rate at a value, without adding it to the curve.

        Fewer games are played if they average over `rounds_per_game`. Ctrl-C is raised, as a partial measurement
        would mislead the search.
        """
        job = self._job_at(value, seed)
        tally = self._workers.run_one(job, range(affordable_games(job, games, rounds_per_game)))
        if self._workers.interrupted:
            raise KeyboardInterrupt
        return win_rate(tally)

    def _job_at(self, value: float, seed: int) -> GameJob:
        """The job for a copy of the pack in which the number has this value."""
        tables = key_paths.with_value(self._documents.tables, self._path, value)
        pack = build_pack(replace(self._documents, tables=tables), self._allow_code)
        if self._plays_campaign:
            return make_campaign_job(pack, self._agents, seed, skip_search=True)
        return make_battle_job(pack, self._scenario, self._agents, seed, skip_search=True)

    def try_value(self, value: float, seed: int) -> bool:
        """Add a value to the curve unless it is there already. Returns False if the rules do not allow the value."""
        if value in self.estimates:
            return True
        try:
            self.estimates[value] = self.measure(value, seed=seed, games=self.games_per_value)
        except (PackError, RuleError):
            if value == self.original_value:  # then it is the pack that is at fault
                raise
            return False
        return True

    def win_rate_at(self, value: float) -> float:
        """The win rate at a value that has been tried."""
        return self.estimates[value]["value"]

    def to_json(self, target: float | None) -> Curve:
        """What was asked, and each value that was tried."""
        return Curve(
            pack=self._pack.id,
            scenario=self._scenario,
            key=format_key_path(self._path),
            was=self.original_value,
            tried=[CurvePoint(value=value, win_rate=self.estimates[value]) for value in sorted(self.estimates)],
            interrupted=self._workers.interrupted,
            target=target,
        )
