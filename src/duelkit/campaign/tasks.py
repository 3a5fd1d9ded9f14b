"""What a run asks, what it is told, and what it reports."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from duelkit.campaign.definitions import Speech
from duelkit.engine.definitions.scenarios import Scenario


class Task(NamedTuple):
    """Something still to happen in a run. The first task is either carried out or is the pending decision."""

    kind: str
    what: str = ""
    who: int = -1
    amount: int = 0
    options: tuple[str, ...] = ()


class Choice(NamedTuple):
    """`what` is an id, and `who` a place in the party, the store or a map."""

    verb: str
    what: str = ""
    who: int = -1


class MemberView(NamedTuple):
    name: str
    art: str
    hp: float
    max_hp: float
    pools: str = ""  # its lasting ones, in words


class Setting(NamedTuple):
    """Where the party was, and how it looked. By the time that a notice is shown, the run has gone on."""

    place: str
    backdrop: str
    tune: str
    party: tuple[MemberView, ...]


class Notice(NamedTuple):
    """Something to tell the player. `ui/flows/news.py` has a screen for each kind."""

    kind: str
    what: str = ""
    who: int = -1
    amount: float = 0
    speech: Speech | None = None
    setting: Setting | None = None


SKIP = Choice("skip")
CONCLUDE = Choice("conclude")


class FightResult(NamedTuple):
    """One fight of a playthrough. `step` counts along the road, and is 0 for a fight that lies off it."""

    stop: str
    step: int
    won: bool
    lost: bool
    stalled: bool  # it reached the round cap
    rounds: int
    level: int
    funds: int


class RunResult(NamedTuple):
    """`result` is won, lost, or None for a playthrough that was given up as endless."""

    result: str | None
    visits: list[FightResult]
    ending: str = ""
    stuck_at: str = ""  # the place that it could not get past
    ledger: Mapping[tuple[str, str], float] = MappingProxyType({})  # money gained or spent, by how and on what
    deeds: Mapping[tuple[str, str], int] = MappingProxyType({})  # how often each choice was made
    held: frozenset[str] = frozenset()  # the gear, perks and relics that it ended with
    decisions: int = 0  # in battles
    fights: tuple[Scenario, ...] = ()  # as each began
