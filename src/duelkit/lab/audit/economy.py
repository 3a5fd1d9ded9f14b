"""What a party can get in a campaign: gear and the like that decide the run, and loops that make money."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass

from duelkit.campaign.autoplay.ledger import GOODS
from duelkit.campaign.autoplay.standing_orders import MOST_TIMES
from duelkit.campaign.systems.shops import best_bids
from duelkit.engine.base.dice import Dice
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.effects.adjust import Adjust
from duelkit.engine.effects.effect import every_effect
from duelkit.lab.audit.ablation import worth_row
from duelkit.lab.audit.findings import finding, names, run_command
from duelkit.lab.audit.survey import PILOT_RUNS, AuditConfig, scout
from duelkit.lab.audit.trials import FRESH, Arena, Sample, Trial, afford, sample
from duelkit.lab.measures.statistics import mean_of
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.experiments import Experiment, played, together
from duelkit.lab.running.jobs import game_seed
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup, scouting_run

FOR_FIGHTS, FOR_RUNS, FOR_LOOPS = 6_000, 10_000, 4_000
FEWEST_FIGHTS, MOST_FIGHTS = 8, 100
FEWEST_RUNS, MOST_RUNS = 20, 80
OUTSIZE = 0.2  # in lead, in one fight
DECIDES, GAIN, SWING = 0.85, 0.25, 0.5  # the runs won with it; and the gain, with that or by itself
WINDFALL = 5  # times all other income


@dataclass(frozen=True)
class Shopping:
    """Whole runs by an agent with an order about one thing, and what they made from it."""

    pack: Pack
    agent: str
    thing: str = ""

    def __call__(self, game: int, tally: Tally) -> None:
        journey = self.pack.plugin.play_through(self.pack, game_seed(0, game), self.agent, True)
        tally["result", game] = 1 + (journey.result == "won")
        own = {entry: amount for entry, amount in journey.ledger.items() if entry[1] == self.thing}
        tally["made", game] = round(sum(own.values()))
        tally["other income"] += round(
            sum(n for key, n in journey.ledger.items() if n > 0 and key not in own and key[0] != GOODS)
        )
        tally["times"] += max((count for (_, what), count in journey.deeds.items() if what == self.thing), default=0)


def _kind(pack: Pack, thing: str) -> str:
    world = pack.world
    kinds: dict[str, Container[str]] = {
        "gear": world.gear,
        "relic": world.relics,
        "item": world.rules.items,
        "card": world.cards,
    }
    return next((kind for kind, things in kinds.items() if thing in things), "perk" if thing in pack.traits else "")


def _things(pack: Pack) -> list[str]:
    perks = [*pack.world.campaign.perks, *(perk for unit in pack.units.values() for perk in unit.perks)]
    return [thing for thing in dict.fromkeys([*sorted(pack.world.obtainable), *perks]) if _kind(pack, thing)]


def _outfitted(pack: Pack, fight: Scenario, thing: str, has_it: bool) -> Scenario:
    """The leader has one more of it; or it has none, and its slot is empty."""
    (ours, theirs), kind = fight.sides, _kind(pack, thing)
    leader, *others = ours.team

    def changed(things: tuple[str, ...]) -> tuple[str, ...]:
        slot = pack.traits[thing].slot
        kept = (name for name in things if name != thing and not (slot and pack.traits[name].slot == slot))
        return (*kept, *[thing] * has_it)

    def stocked(counts: Mapping[str, float]) -> dict[str, float]:
        return {name: count for name, count in {**counts, thing: int(has_it)}.items() if count}

    if kind == "card" and not ours.deck:
        leader = leader.replace(
            deck=stocked(pack.units[leader.unit or ""].deck if leader.deck is None else leader.deck)
        )
    elif kind in ("gear", "perk"):
        key = "gear" if kind == "gear" else "traits"
        leader = leader.replace(**{key: changed(getattr(leader, key) or ())})
    elif kind == "relic":
        ours = ours.replace(traits=changed(ours.traits))
    else:
        key = "deck" if kind == "card" else "pools"
        ours = ours.replace(**{key: stocked(getattr(ours, key))})
    return fight.replace(sides=(ours.replace(team=(leader, *others)), theirs))


def _try_on(brief: AuditConfig, arena: Arena, thing: str, games: int) -> Experiment[tuple[Sample, Sample]]:
    outfits = (
        tuple(_outfitted(brief.pack, fight, thing, has_it) for fight in arena.setups[:games])
        for has_it in (True, False)
    )
    trials = (
        Trial(Arena(brief.pack, "", setups, arena.venue, brief.rival), brief.player, seed=FRESH) for setups in outfits
    )
    having, lacking = yield from together(sample(trial, games) for trial in trials)
    return having, lacking


def _pursue(brief: AuditConfig, thing: str, runs: int, lead: float) -> Experiment[None]:
    """An order to use an item wastes it, so the usual player counts as having one too."""
    pack, kind = brief.pack, _kind(brief.pack, thing)
    agents = [f"{brief.player}-{thing}", f"{brief.player}+{thing}", *[brief.player] * (kind == "item")]
    without, *others = map(Sample, (yield from together(played(Shopping(pack, a), range(runs)) for a in agents)))
    agent, best = max(zip(agents[1:], others, strict=True), key=lambda entry: entry[1].wins)
    if not best.games:
        return
    gain, name = best.wins_over(without), pack.name_of(thing)
    brief.dossier.worth.append(worth_row(kind, thing, name, "whole runs", "sought", best.games, gain))
    swings = gain["value"] >= SWING and kind != "item"
    if gain["low"] > GAIN / 3 and lead >= OUTSIZE and (swings or (best.wins >= DECIDES and gain["value"] >= GAIN)):
        figures = f"a player who goes for it finishes {best.wins:.0%}, and one who does without {without.wins:.0%}"
        message = f"{name} decides the run: {figures}."
        brief.dossier.findings.append(
            finding(f"dominant_{kind}", "severe", [thing], message, gain, run_command(pack, agent, runs))
        )


def _weigh_things(brief: AuditConfig, arena: Arena, fight_cost: float, run_cost: float) -> Experiment[None]:
    """Each is tried in single fights, which is cheap; and then the best in whole runs."""
    pack, things = brief.pack, [thing for thing in _things(brief.pack) if thing not in brief.dossier.blamed]
    room = int(brief.allowance(FOR_FIGHTS) / (2 * FEWEST_FIGHTS * fight_cost))
    if things[room:]:
        brief.dossier.not_tested.append(f"Not tried on in the campaign: {names(pack, things[room:])}.")
    things = things[:room]
    games = afford(brief.allowance(FOR_FIGHTS), 2 * len(things) * fight_cost, FEWEST_FIGHTS, MOST_FIGHTS)
    tried = dict(
        zip(things, (yield from together(_try_on(brief, arena, thing, games) for thing in things)), strict=True)
    )
    leads = {thing: having.lead - lacking.lead for thing, (having, lacking) in tried.items()}
    things.sort(key=lambda thing: -leads[thing])
    room = int(brief.allowance(FOR_RUNS) / (2.5 * FEWEST_RUNS * run_cost))
    followed = [thing for rank, thing in enumerate(things) if rank < room or (not rank and leads[thing] >= 2 * OUTSIZE)]
    for thing in (thing for thing in things if thing not in followed and tried[thing][0].games):
        worth = tried[thing][0].wins_over(tried[thing][1])
        brief.dossier.worth.append(
            worth_row(_kind(pack, thing), thing, pack.name_of(thing), "the campaign's fights", "given", games, worth)
        )
    if unfollowed := [thing for thing in things if thing not in followed]:
        brief.dossier.not_tested.append(f"Tried in single fights, and not in whole runs: {names(pack, unfollowed)}.")
    runs = afford(brief.allowance(FOR_RUNS), 2.5 * len(followed) * run_cost, FEWEST_RUNS, MOST_RUNS)
    yield from together(_pursue(brief, thing, runs, leads[thing]) for thing in followed)


def _money_makers(pack: Pack) -> Iterator[str]:
    """Whatever sells for more than its price, changes what the party carries, or pays and can be visited again."""
    world, bids = pack.world, best_bids(pack.world)
    valuable = {world.campaign.currency, *(thing for thing, bid in bids.items() if bid)}
    yield from (thing for thing, price in world.lowest_prices.items() if bids.get(thing, 0) > price)
    for name, action in pack.actions.items():
        if any(isinstance(effect, Adjust) and effect.adjust in valuable for effect in every_effect(action.effects)):
            yield name
    paying = {
        ".".join(script.id.split(".")[:2])
        for script in world.scripts.values()
        if any(step.verb in ("give", "play", "offer") for step in script.steps)
    }
    returned_to = {name for place in world.encounters.values() for name in (*place.spots, *place.next)}
    for name, place in world.encounters.items():
        pays = (
            f"encounters.{name}" in paying
            or any(valuable.intersection(drop.find) for drop in place.loot)
            or place.rewards
        )
        if pays and name in returned_to and not (place.team or place.once):
            yield name


def _is_endless(pack: Pack, thing: str) -> bool:
    """Whether some shop never runs out of it."""
    return any(
        thing in place.shop and thing not in place.stock and not place.wares for place in pack.world.encounters.values()
    )


def _follow_the_money(brief: AuditConfig, thing: str, runs: int) -> Experiment[None]:
    pack, agent = brief.pack, f"{brief.player}+{thing}"
    tally = yield from played(Shopping(pack, agent, thing), range(runs))
    made, times = mean_of(tally["made", game] for game in tally.under("result")), tally["times"] / max(1, tally.games)
    is_a_windfall = made["value"] * tally.games >= WINDFALL * tally["other income"] and times >= 5
    if made["low"] > 0 and (_is_endless(pack, thing) or times >= MOST_TIMES / 2 or is_a_windfall):
        money, others = pack.name_of(pack.world.campaign.currency or ""), tally["other income"] / tally.games
        message = (
            f"{pack.name_of(thing)} is a loop that makes money: going for it {times:.0f} times a run clears "
            f"{made['value']:,.0f} {money}, beside {others:,.0f} from all else."
        )
        brief.dossier.findings.append(
            finding("money_loop", "severe", [thing], message, made, run_command(pack, agent, runs))
        )


def audit_spending(brief: AuditConfig) -> Experiment[None]:
    pack = brief.pack
    if not (pack.world.has_campaign and brief.effort):
        return
    journeys, fights = (
        [scouting_run(pack, number) for number in range(PILOT_RUNS)],
        Dice(0).shuffled("fights", brief.fights),
    )
    arena = Arena(pack, "", tuple(fights), BattleSetup(), brief.rival)
    fight_cost = (yield from scout(arena, brief.player)).cost() if fights else 0
    run_cost = 1 + sum(len(j.visits) * (2 + fight_cost) + len(j.deeds) / 2 for j in journeys) / len(journeys)
    makers = list(dict.fromkeys(_money_makers(pack))) if pack.world.campaign.currency else []
    room = max(1, int(brief.allowance(FOR_LOOPS) / (4 * run_cost)))
    if makers[room:]:
        brief.dossier.not_tested.append(f"These might make money, and were not followed: {names(pack, makers[room:])}.")
    runs = afford(brief.allowance(FOR_LOOPS), 3 * len(makers[:room]) * run_cost, 4, 16)
    yield from together(_follow_the_money(brief, thing, runs) for thing in makers[:room])
    if fights:
        yield from _weigh_things(brief, arena, 1 + fight_cost, run_cost)
