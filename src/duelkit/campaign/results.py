"""The results of a simulated playthrough, which the lab measures."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from duelkit.engine.definitions.scenarios import Scenario


class FightResult(NamedTuple):
    """How one fight of a simulated playthrough went."""

    place_id: str
    step: int  # how far along the road it was; 0 for a fight that lies off the road
    won: bool
    lost: bool
    stalled: bool  # it reached the round cap
    rounds: int
    level: int  # the party's, going in
    funds: int  # the party's money afterwards


class RunResult(NamedTuple):
    """How a simulated playthrough went."""

    result: str | None  # "won", "lost", or None if it was given up because it would never end
    fight_results: list[FightResult]
    ending: str = ""
    stuck_at: str = ""  # the place that it could not get past
    money_flows: Mapping[tuple[str, str], float] = MappingProxyType({})  # money gained or spent; see `Ledger.money`
    choice_counts: Mapping[tuple[str, str], int] = MappingProxyType({})  # the times that each (verb, id) was chosen
    final_traits: frozenset[str] = frozenset()  # the gear, perks and relics that the party ended with
    decisions: int = 0  # in all its battles
    setups: tuple[Scenario, ...] = ()  # the set-up that each battle began from
