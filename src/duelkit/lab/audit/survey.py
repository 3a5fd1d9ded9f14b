"""Where the audit looks: enough arenas to have every action on offer, each as close a fight as can be found."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from duelkit.engine.base.numbers import clamp
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.audit.duels import peer_groups
from duelkit.lab.audit.findings import AuditReport, names
from duelkit.lab.audit.trials import Arena, Sample, Trial, afford, cost_factor, sample
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup, fights_met

PILOT_RUNS = 3
MOST_FIGHTS = 8
MOST_KITS = 24
PILOT_GAMES = 24
FIRST_GLANCE = 4
LARGE_PACK, SMALLEST_SHARE = 120, 0.2


class AuditConfig(NamedTuple):
    """What an audit was asked to do, and where it writes."""

    pack: Pack
    player: str
    rival: str
    effort: float
    dossier: AuditReport

    def allowance(self, full: float) -> float:
        """A small pack has less to search, and its author expects an answer in seconds."""
        size = len(self.pack.actions) + len(self.pack.units) + len(self.pack.traits)
        return full * self.effort * clamp(size / LARGE_PACK, SMALLEST_SHARE, 1)

    @property
    def fights(self) -> list[Scenario]:
        return list(fights_met(self.pack, PILOT_RUNS))


@dataclass(frozen=True, eq=False)
class Ground:
    """An arena, and how the player fares there with no orders. `fresh` are the actions first on offer there."""

    arena: Arena
    player: str
    usual: Sample
    actions: tuple[str, ...]
    fresh: tuple[str, ...] = ()

    def cost(self, *agents: str) -> float:
        """Of one battle, in milliseconds' worth of effort."""
        return (0.1 + self.usual.each("effort") / 1000) * cost_factor(*(agents or (self.player,)), self.arena.rival)


def stand_ins(pack: Pack, setup: Scenario) -> list[str]:
    """The units that might be in the first side's places."""
    ours, theirs = setup.sides
    if (leader := ours.team[0]).unit is None:
        return pack.rules.book.tagged[leader.tag]
    if group := next((group for group in peer_groups(pack) if leader.unit in group), None):
        return group
    levels = {pack.units[member.unit].level for member in (*ours.team, *theirs.team) if member.unit}
    is_open = len(levels) == 1 and len(ours.team) == len(theirs.team) and not pack.has_campaign
    casts = [{member.unit for other in pack.scenarios.values() for member in other.sides[side].team} for side in (0, 1)]
    has_heroes = len(pack.scenarios) > 1 and casts[0].isdisjoint(casts[1])  # who never stand in for their foes
    is_open = is_open and pack.study.peers is None and not (setup.rotation or has_heroes)
    return [name for name, unit in pack.units.items() if unit.level in levels] if is_open else []


def is_even(pack: Pack, setup: Scenario, pool: list[str]) -> bool:
    ours, theirs = setup.sides
    foes = (pack.rules.book.tagged[member.tag][0] if member.unit is None else member.unit for member in theirs.team)
    return len(ours.team) == len(theirs.team) and ours.level == theirs.level and set(foes) <= set(pool)


def kit_of(pack: Pack, name: str) -> frozenset[str]:
    """The unit's actions, cards, traits and gear, and what those grant."""
    unit = pack.units[name]
    traits = (*unit.traits, *unit.gear)
    granted = (action for trait in traits for action in pack.traits[trait].grants)
    return frozenset((*unit.actions, *unit.learns, *unit.deck, *traits, *granted))


def _kits(pack: Pack, pool: list[str]) -> list[str]:
    """A unit for each set of actions and traits, those first that bring the most that is new."""
    kits = {kit_of(pack, unit): unit for unit in reversed(pool)}
    chosen, seen = list[str](), set[str]()
    while kits and len(chosen) < MOST_KITS:
        kit = max(kits, key=lambda kit: (len(kit - seen), -pool.index(kits[kit])))
        chosen.append(kits.pop(kit))
        seen |= kit
    return chosen


def _arenas(brief: AuditConfig) -> Iterator[Arena]:
    pack, pools = brief.pack, list[list[str]]()
    for setup in sorted(pack.scenarios.values(), key=lambda setup: (not setup.is_random, len(setup.sides[0].team))):
        pool = stand_ins(pack, setup)
        kits, even = _kits(pack, pool) if pool not in pools else [], is_even(pack, setup, pool)
        pools.append(pool)
        if len(kits) < 2 or not setup.is_random:
            yield Arena.at(pack, setup.name, BattleSetup(setup.id), rival=brief.rival, among_peers=even)
        others = [member.unit for member in setup.sides[0].team]
        for unit in (unit for unit in kits if len(kits) > 1 and unit not in others):
            title = f"{setup.name} with {pack.units[unit].name}"
            yield Arena.at(pack, title, BattleSetup(setup.id, (unit,)), rival=brief.rival, among_peers=even)
    fights = [fight for fight in brief.fights if fight.id not in pack.scenarios]
    for fight in fights[:: -max(1, -(-len(fights) // MOST_FIGHTS))]:
        yield Arena(pack, f"the fight at {fight.name}", (fight,), BattleSetup(fight.id), brief.rival)


def scout(arena: Arena, player: str, allowance: float = 150) -> Experiment[Ground]:
    trial, rules = Trial(arena, player, census=True), arena.pack.rules
    glance = Ground(arena, player, (yield from sample(trial, FIRST_GLANCE)), ())
    usual = yield from sample(trial, afford(allowance, glance.cost(), FIRST_GLANCE, PILOT_GAMES))
    ours = (fighter for fighter in arena.pack.battle(arena.setups[0], events=False).fighters if not fighter.side)
    waiting = [action.id for fighter in ours if fighter.unit in usual.units(0) for action in fighter.derived.actions]
    known = dict.fromkeys([*usual.by_action(0, "offered"), *waiting])  # some must be set up before they are on offer
    actions = [name for name in known if name not in BUILT_IN_ACTIONS and not rules.actions[name].finder.reserve]
    return Ground(arena, player, usual, tuple(actions))


def survey(brief: AuditConfig) -> Experiment[list[Ground]]:
    """Among peers each kit counts, as a combination may be one unit's alone. Elsewhere, only a new action does."""
    scouted = yield from together(scout(arena, brief.player) for arena in _arenas(brief))
    grounds, seen, kits = list[Ground](), set[str](), set[frozenset[str]]()
    for ground in sorted(scouted, key=lambda ground: (not ground.arena.among_peers, _lopsidedness(ground))):
        if ground.usual.each("stalled") > 0.5:
            brief.dossier.not_tested.append(
                f"Most battles stall in {ground.arena.title}, so nothing was weighed there."
            )
            seen |= set(ground.actions)
            continue
        fresh, kit = tuple(name for name in ground.actions if name not in seen), frozenset(ground.actions)
        if fresh or (ground.arena.among_peers and not any(kit <= other for other in kits)):
            grounds.append(Ground(ground.arena, ground.player, ground.usual, ground.actions, fresh))
            seen, kits = seen | kit, kits | {kit}
    seen |= brief.pack.world.obtainable  # which are tried on in the campaign
    if unseen := [name for name in brief.pack.actions if name not in seen and name not in BUILT_IN_ACTIONS]:
        brief.dossier.not_tested.append(
            f"Never on offer to the first side in a trial, so neither hunted nor weighed: {names(brief.pack, unseen)}."
        )
    return grounds


def _lopsidedness(ground: Ground) -> float:
    """A walkover hides an exploit more surely than a defeat does."""
    return ground.usual.lead if ground.usual.lead > 0 else -ground.usual.lead / 2
