"""Measures the things that a party can get in a campaign (gear, relics, items, cards and perks).

Each is first tried in single fights, which is cheap. The best are then sought and banned in whole runs, and one that
decides the run is reported.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.audit.budget import games_within
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.findings import campaign_command, join_names, make_finding
from duelkit.lab.audit.matchups import CONFIRMATION_SEED, SCREENING_SEED, Matchup
from duelkit.lab.audit.samples import GameResults, Sample, record_result
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.schema import FindingKind, Worth
from duelkit.lab.running.experiments import Experiment, play, together
from duelkit.lab.running.jobs import game_seed
from duelkit.packs import Pack

_Kind = Literal["gear", "relic", "item", "card", "perk"]
_FINDING_KINDS: dict[_Kind, FindingKind] = {
    "gear": "dominant_gear",
    "relic": "dominant_relic",
    "item": "dominant_item",
    "card": "dominant_card",
    "perk": "dominant_perk",
}

_FIGHTS_BUDGET = 6_000
_MIN_FIGHTS = 8  # for each thing
_MAX_FIGHTS = 100
_FIGHT_SAMPLES_PER_THING = 2  # with it, and without
_RUNS_BUDGET = 10_000
_MIN_RUNS = 20
_MAX_RUNS = 80
_RUN_SAMPLES_PER_THING = 2.5  # on average, as an item takes three and anything else two

# What makes a thing decide the run.
_LARGE_LEAD_GAIN = 0.2  # in a single fight
_HUGE_LEAD_GAIN = 2 * _LARGE_LEAD_GAIN  # the best thing gets whole runs if it gains this, whatever the budget
_HIGH_FINISH_RATE = 0.85
_LARGE_FINISH_GAIN = 0.25  # together with that rate
_HUGE_FINISH_GAIN = 0.5  # by itself
_SURE_FINISH_GAIN = _LARGE_FINISH_GAIN / 3  # the whole interval must be above this


class _Thing(NamedTuple):
    """Something that a party can get."""

    id: str
    kind: _Kind


class _FightResults(NamedTuple):
    """The campaign's fights, played with a thing and without."""

    thing: _Thing
    having: Sample
    lacking: Sample

    @property
    def lead_gain(self) -> float:
        """What the thing adds to the party's lead in one fight."""
        return self.having.lead - self.lacking.lead


class _RunResults(NamedTuple):
    """Whole runs by an agent that goes for a thing, and by one that does without it."""

    seeker: str  # the first of those agents
    seeking: GameResults
    without: GameResults


@dataclass(frozen=True)
class RunResultJob:
    """Plays one run of the campaign, and keeps its result so that two agents can be compared seed by seed."""

    pack: Pack
    agent: str

    def __call__(self, game: int, tally: Tally) -> None:
        result = self.pack.plugin.play_through(self.pack, game_seed(SCREENING_SEED, game), self.agent, quick=True)
        record_result(tally, game, won=result.result == "won")


def measure_obtainables(
    audit: AuditContext, fights: Matchup, *, fight_cost: float, run_cost: float
) -> Experiment[None]:
    """Report what each thing is worth, as far as the budget goes, and any that decides the run."""
    pack = audit.pack
    blamed = audit.report.blamed_ids()
    things = [thing for thing in _obtainable_things(pack) if thing.id not in blamed]
    budget = audit.scale_budget(_FIGHTS_BUDGET)
    limit = int(budget / (_FIGHT_SAMPLES_PER_THING * _MIN_FIGHTS * fight_cost))
    tried = things[:limit]
    skipped = [thing.id for thing in things[limit:]]
    if skipped:
        audit.report.not_tested.append(f"Not tried on in the campaign: {join_names(pack, skipped)}.")
    cost_per_game = _FIGHT_SAMPLES_PER_THING * len(tried) * fight_cost
    games = games_within(budget, cost_per_game, at_least=_MIN_FIGHTS, at_most=_MAX_FIGHTS)
    ranked = yield from together(_try_in_fights(thing, fights, audit.player, games) for thing in tried)
    ranked.sort(key=lambda results: -results.lead_gain)

    runs_budget = audit.scale_budget(_RUNS_BUDGET)
    runs_limit = int(runs_budget / (_RUN_SAMPLES_PER_THING * _MIN_RUNS * run_cost))
    if ranked and ranked[0].lead_gain >= _HUGE_LEAD_GAIN:
        runs_limit = max(1, runs_limit)
    best = ranked[:runs_limit]
    _report_fights_only(audit, ranked[runs_limit:], games)
    cost_per_run = _RUN_SAMPLES_PER_THING * len(best) * run_cost
    runs = games_within(runs_budget, cost_per_run, at_least=_MIN_RUNS, at_most=_MAX_RUNS)
    yield from together(_try_in_runs(audit, results, runs) for results in best)


def _obtainable_things(pack: Pack) -> list[_Thing]:
    """What the party can start with, find, buy or be given, and then the perks."""
    ids = [*sorted(pack.world.obtainable), *pack.world.campaign.perks]
    for unit in pack.units.values():
        ids += unit.perks
    things = []
    for thing_id in dict.fromkeys(ids):
        if (kind := _kind_of(pack, thing_id)) is not None:
            things.append(_Thing(thing_id, kind))
    return things


def _kind_of(pack: Pack, thing_id: str) -> _Kind | None:
    """What sort of thing an id names, or None for one that is no help in a fight, such as money."""
    world = pack.world
    if thing_id in world.gear:
        return "gear"
    if thing_id in world.relics:
        return "relic"
    if thing_id in world.rules.items:
        return "item"
    if thing_id in world.cards:
        return "card"
    if thing_id in pack.traits:
        return "perk"
    return None


def _try_in_fights(thing: _Thing, fights: Matchup, player: str, games: int) -> Experiment[_FightResults]:
    """Play the same fights with a thing and without it."""

    def play_fights(*, has_it: bool) -> Experiment[Sample]:
        scenarios = tuple(_outfit(fights.pack, fight, thing, has_it=has_it) for fight in fights.scenarios[:games])
        return replace(fights, scenarios=scenarios).play(player, games, seed=CONFIRMATION_SEED)

    having, lacking = yield from together([play_fights(has_it=True), play_fights(has_it=False)])
    return _FightResults(thing, having, lacking)


def _outfit(pack: Pack, fight: Scenario, thing: _Thing, *, has_it: bool) -> Scenario:
    """The same fight, with the party having exactly one of a thing, or none. Gear and perks go to the leader."""
    party, foes = fight.sides
    leader, *others = party.team
    match thing.kind:
        case "gear":
            leader = leader.replace(gear=_set_trait(pack, leader.gear or (), thing.id, has_it=has_it))
        case "perk":
            leader = leader.replace(traits=_set_trait(pack, leader.traits or (), thing.id, has_it=has_it))
        case "relic":
            party = party.replace(traits=_set_trait(pack, party.traits, thing.id, has_it=has_it))
        case "item":
            party = party.replace(pools=_set_count(party.pools, thing.id, has_it=has_it))
        case "card" if party.deck:
            party = party.replace(deck=_set_count(party.deck, thing.id, has_it=has_it))
        case "card":
            deck = pack.units[leader.unit or ""].deck if leader.deck is None else leader.deck
            leader = leader.replace(deck=_set_count(deck, thing.id, has_it=has_it))
    return fight.replace(sides=(party.replace(team=(leader, *others)), foes))


def _set_trait(pack: Pack, traits: tuple[str, ...], trait: str, *, has_it: bool) -> tuple[str, ...]:
    """These traits with one more, or without it. Either way, anything else in its slot is taken off."""
    slot = pack.traits[trait].slot
    kept = [other for other in traits if other != trait]
    if slot:
        kept = [other for other in kept if pack.traits[other].slot != slot]
    return (*kept, trait) if has_it else tuple(kept)


def _set_count(counts: Mapping[str, float], thing_id: str, *, has_it: bool) -> dict[str, float]:
    """These counts with exactly one of a thing, or none. Zeros are left out."""
    changed = {**counts, thing_id: 1 if has_it else 0}
    return {key: count for key, count in changed.items() if count}


def _report_fights_only(audit: AuditContext, all_results: list[_FightResults], games: int) -> None:
    """Report the worth in single fights of the things that there is no budget to try in whole runs."""
    for thing, having, lacking in all_results:
        if having.games:
            audit.report.worth.append(
                Worth(
                    kind=thing.kind,
                    id=thing.id,
                    name=audit.pack.name_of(thing.id),
                    where="the campaign's fights",
                    how="given",
                    games=games,
                    worth=having.win_rate_over(lacking),
                )
            )
    if all_results:
        names = join_names(audit.pack, [results.thing.id for results in all_results])
        audit.report.not_tested.append(f"Tried in single fights, and not in whole runs: {names}.")


def _play_runs(audit: AuditContext, thing: _Thing, runs: int) -> Experiment[_RunResults]:
    """Play the same runs going for a thing, and doing without it."""
    pack = audit.pack
    # These are agents' names with a standing order: `greedy+sword` goes for the sword, and `greedy-sword` bans it.
    seekers = [f"{audit.player}+{thing.id}"]
    if thing.kind == "item":
        seekers.append(audit.player)  # an order to use an item wastes it, so the usual player may do better with one
    avoider = f"{audit.player}-{thing.id}"
    tallies = yield from together(play(RunResultJob(pack, agent), range(runs)) for agent in (avoider, *seekers))
    without, *seeker_results = [GameResults(tally) for tally in tallies]
    results_by_seeker = dict(zip(seekers, seeker_results, strict=True))
    best_seeker = max(seekers, key=lambda seeker: results_by_seeker[seeker].win_rate)
    return _RunResults(best_seeker, results_by_seeker[best_seeker], without)


def _try_in_runs(audit: AuditContext, in_fights: _FightResults, runs: int) -> Experiment[None]:
    """Report what a thing is worth over whole runs, and add a finding if it decides them."""
    pack = audit.pack
    thing = in_fights.thing
    seeker, seeking, without = yield from _play_runs(audit, thing, runs)
    if not seeking.games:
        return

    name = pack.name_of(thing.id)
    gain = seeking.win_rate_over(without)
    audit.report.worth.append(
        Worth(
            kind=thing.kind, id=thing.id, name=name, where="whole runs", how="sought", games=seeking.games, worth=gain
        )
    )
    if _decides_the_run(in_fights, seeking=seeking, without=without):
        message = (
            f"{name} decides the run: a player who goes for it finishes {seeking.win_rate:.0%}, "
            f"and one who does without {without.win_rate:.0%}."
        )
        finding = make_finding(
            _FINDING_KINDS[thing.kind],
            "severe",
            culprits=[thing.id],
            message=message,
            effect=gain,
            reproduce=campaign_command(pack, seeker, runs),
        )
        audit.report.findings.append(finding)


def _decides_the_run(in_fights: _FightResults, *, seeking: GameResults, without: GameResults) -> bool:
    """Whether a thing swings single fights, and surely makes finishing a run easy or far likelier.

    An item must make it easy, since a campaign may rightly be far harder without its potions.
    """
    gain = seeking.win_rate_over(without)
    if in_fights.lead_gain < _LARGE_LEAD_GAIN or gain["low"] <= _SURE_FINISH_GAIN:
        return False
    makes_it_easy = seeking.win_rate >= _HIGH_FINISH_RATE and gain["value"] >= _LARGE_FINISH_GAIN
    makes_it_far_likelier = gain["value"] >= _HUGE_FINISH_GAIN and in_fights.thing.kind != "item"
    return makes_it_easy or makes_it_far_likelier
