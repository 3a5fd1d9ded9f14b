"""Units that are too strong or too weak among their peers, once the losers have been played as well as we can."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from duelkit.engine.base.dice import Dice
from duelkit.engine.definitions.scenarios import Member
from duelkit.lab.audit.duels import League, peer_groups
from duelkit.lab.audit.exploits import Hunt
from duelkit.lab.audit.findings import Severity, finding, names
from duelkit.lab.audit.strategies import agent_for
from duelkit.lab.audit.survey import AuditConfig, is_even, kit_of, scout, stand_ins
from duelkit.lab.audit.trials import FRESH, Arena, Sample, Trial, afford, sample
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs.battle_setups import BattleSetup

TO_CONFIRM = 900
MOST_SUSPECTS, MOST_FOES = 3, 16  # of each sort
STRONG, FAR_TOO_STRONG, FAIR = 0.7, 0.85, 0.66  # win rates; a weak unit loses as often
SMALL_GROUP = 4  # in which one outlier makes another look like one


class Outlier(NamedTuple):
    unit: str
    group: list[str]
    lead: float


def _outliers(brief: AuditConfig, league: League) -> Iterator[Outlier]:
    """Not where a culprit is known already, as it is enough to explain them."""
    pack, blamed = brief.pack, brief.dossier.blamed
    weak = {found["subject"] for found in brief.dossier.findings if found["kind"] == "useless_action"}
    for group in peer_groups(pack):
        kits = [{unit, *kit_of(pack, unit)} for unit in group]
        explained = [bool(kit & blamed - weak) for kit in kits]
        if any(explained) and len(group) <= 2 * SMALL_GROUP:
            continue
        members = set(group)
        for unit in (unit for unit, is_explained in zip(group, explained, strict=True) if not is_explained):
            standing = league.standing(unit, members)
            if standing.duels and abs(standing.win_rate["value"] - 0.5) > STRONG - 0.5:
                yield Outlier(unit, group, standing.lead)


def _proving_ground(brief: AuditConfig, outlier: Outlier) -> Arena:
    """A duel; but a healer is no duellist, so those who share the field are judged there."""
    pack, unit = brief.pack, outlier.unit
    for setup in pack.scenarios.values():
        pool = stand_ins(pack, setup)
        if setup.sides[0].slot_count > 1 and setup.is_random and unit in pool and is_even(pack, setup, pool):
            return Arena.at(pack, f"battles in {setup.name}", BattleSetup(setup.id, (unit,)))
    foes = Dice(0).shuffled("foes", [foe for foe in outlier.group if foe != unit])[:MOST_FOES]
    return Arena.at(pack, "duels with its peers", *(BattleSetup(None, (unit,), (foe,)) for foe in foes))


def _altered(arena: Arena, **changes: object) -> Arena:
    def with_leader(team: tuple[Member, ...]) -> tuple[Member, ...]:
        return (team[0].replace(**changes), *team[1:])

    sides = ((setup.sides[0].replace(team=with_leader(setup.sides[0].team)), setup.sides[1]) for setup in arena.setups)
    return replace(arena, setups=tuple(s.replace(sides=both) for s, both in zip(arena.setups, sides, strict=True)))


def _cause(
    brief: AuditConfig, outlier: Outlier, arena: Arena, usual: Sample, games: int
) -> Experiment[tuple[list[str], float]]:
    """What sets it apart, if it is fair without that; and its win rate then."""
    unit, peers = brief.pack.units[outlier.unit], [brief.pack.units[peer] for peer in outlier.group[:50]]
    peer, uses = next(peer for peer in peers if peer is not unit), usual.by_action(0, "uses")
    shared = frozenset.intersection(*(kit_of(brief.pack, peer.id) for peer in peers))
    own = [name for name, _ in uses.most_common() if name in kit_of(brief.pack, unit.id) - shared]
    tests = [([name], Trial(arena, agent_for(brief.player, (), name), seed=FRESH)) for name in own[:4]]
    for key, things in (("passives", unit.traits), ("gear", unit.gear)):
        if things:
            tests.append(
                (
                    list(things),
                    Trial(_altered(arena, **{key: False if key == "passives" else ()}), brief.player, seed=FRESH),
                )
            )
    if own:  # it may have no other attack to fall back on
        tests.append((own[:1], Trial(_altered(arena, actions=peer.actions), brief.player, seed=FRESH)))
    results = yield from together(sample(trial, games) for _, trial in tests)
    fair = (test for test in zip(tests, results, strict=True) if test[1].games and 1 - STRONG <= test[1].wins <= FAIR)
    return next(((things, result.wins) for (things, _), result in fair), ([], 0.0))


def _verdict(brief: AuditConfig, outlier: Outlier, hunts: list[Hunt]) -> Experiment[Report | None]:
    pack, arena, is_strong = brief.pack, _proving_ground(brief, outlier), outlier.lead > 0
    ground = yield from scout(arena, brief.player)
    losers = [unit for unit in outlier.group if unit != outlier.unit] if is_strong else [outlier.unit]
    known = {name for unit in losers for name in kit_of(pack, unit)}
    orders = tuple(dict.fromkeys(order for hunt in hunts for order in hunt.best if order.thing in known))[:6]
    results = []
    for underdog in dict.fromkeys([agent_for(brief.player, orders), "planner"]):
        seats = (brief.player, underdog) if is_strong else (underdog, brief.player)
        games = afford(TO_CONFIRM, ground.cost(*seats), 24, 160)
        result = yield from sample(Trial(arena, *seats, seed=FRESH), games)
        rate = result.win_rate
        if not (
            rate["value"] > STRONG and rate["low"] > 0.6
            if is_strong
            else rate["value"] < 1 - STRONG and rate["high"] < 0.4
        ):
            return None
        results.append((abs(result.wins - 0.5), arena.simulate(*seats, games=games), rate))
    (gap, watch, rate), name = min(results, key=lambda result: result[0]), pack.name_of(outlier.unit)
    severity: Severity = "severe" if gap > FAR_TOO_STRONG - 0.5 else "minor"
    figures = (
        f"it wins {rate['value']:.0%} of {arena.title}, however well {'they are' if is_strong else 'it is'} played"
    )
    if not is_strong:
        return finding("useless_unit", severity, [outlier.unit], f"{name} is too weak: {figures}.", rate, watch)
    things, without = yield from _cause(
        brief, outlier, arena, ground.usual, afford(TO_CONFIRM, 6 * ground.cost(), 40, 160)
    )
    if not things:
        return finding("dominant_unit", severity, [outlier.unit], f"{name} is too strong: {figures}.", rate, watch)
    message = f"{names(pack, things)} makes {name} too strong: {figures}, and {without:.0%} without it."
    return finding(
        "dominant_action" if things[0] in pack.actions else "dominant_trait", severity, things, message, rate, watch
    )


def judge_peers(brief: AuditConfig, league: League, hunts: list[Hunt]) -> Experiment[None]:
    outliers = sorted({one.unit: one for one in _outliers(brief, league)}.values(), key=lambda one: -abs(one.lead))
    most = max(1, int(MOST_SUSPECTS * brief.effort))
    tried = [one for is_strong in (True, False) for one in [o for o in outliers if (o.lead > 0) == is_strong][:most]]
    if untried := [one.unit for one in outliers if one not in tried]:
        brief.dossier.not_tested.append(
            f"Far from even in duels, but not tried with a better player: {names(brief.pack, untried)}."
        )
    verdicts = yield from together(_verdict(brief, one, hunts) for one in tried)
    guilty = [(one, verdict) for one, verdict in zip(tried, verdicts, strict=True) if verdict]
    for one, verdict in guilty:
        rivals = (other for other, _ in guilty if other.group == one.group and other.lead * one.lead < 0)
        if len(one.group) > SMALL_GROUP or all((abs(one.lead), one.lead) > (abs(o.lead), o.lead) for o in rivals):
            brief.dossier.findings.append(verdict)
