"""Where a simulated party goes, and what it buys. It is thorough: it sees what it can come back from first."""

from collections.abc import Iterable, Iterator

from duelkit.campaign.definitions import Encounter
from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import fights, shops
from duelkit.campaign.systems.gear_comparison import matchup, wearing
from duelkit.campaign.tasks import SKIP, Choice
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.numbers import total
from duelkit.engine.definitions.content import Trait
from duelkit.engine.definitions.scenarios import Member

TIRED, HURT = 80, 50  # the party's health, in percent
STOCKED = 3  # of each item, in a town
BETTER = 1.0001
HORIZON = 60  # places


def merit(member: Character, foes: list[Member], gear: tuple[Trait, ...] | None = None) -> float:
    return total(matchup(member, foe, gear).merit for foe in foes) / max(1, len(foes))


def gain_from(member: Character, piece: Trait, foes: list[Member]) -> float:
    """As a factor. What a piece does by a trigger or an action shows in no trial, so that is worth an empty slot."""
    gain = merit(member, foes, wearing(member, piece)) / (merit(member, foes) or 1e-9)
    is_subtle = (piece.triggers or piece.grants or piece.immune) and not member.worn(piece.slot)
    return max(gain, 1.01) if is_subtle and gain > 0.999 else gain


def known_foes(run: RunState, name: str) -> list[Member]:
    return [foe for foe in fights.foes(run, run.world.encounters[name]) if foe.unit]


def _beyond(run: RunState, names: Iterable[str]) -> Iterator[str]:
    """These places, and those that they lead to, the nearest first."""
    found = list(dict.fromkeys(names))
    for name in found:
        yield name
        if len(found) < HORIZON:
            found += [onward for onward in run.world.encounters[name].next if onward not in found]


def foes_ahead(run: RunState) -> list[Member]:
    """The next that the party may meet, or else those that it has just met."""
    chart = run.story.chart
    ahead = [name for task in run.tasks if task.kind in ("path", "onward") for name in task.options]
    ahead = [stop.place for stop in chart.stops if stop.floor > len(chart.trail)] if chart else ahead
    names = sorted(
        _beyond(run, [*ahead, run.encounter.id]), key=lambda name: name in run.story.done and run.depth is None
    )
    is_open = (name for name in names if name == run.at or run.holds(run.world.encounters[name].when))
    return next(filter(None, (known_foes(run, name) for name in is_open)), [])


def _needs_rest(run: Run, below: float) -> bool:
    meters = [now / full for member in run.party.team for now, full in member.meters.values() if full]
    return run.health < below or 100 * min(meters, default=1) < below / 2


def _worth(run: Run, place: Encounter) -> float:
    if not place.team:
        return 1e6 if bool(place.rest) == (run.health < TIRED) else 0
    foes = known_foes(run, place.id)
    return max(merit(member, foes) for member in run.party.team if member.standing)


def way_on(run: Run, ways: list[Choice], dice: Dice) -> Choice:
    places, visits = run.world.encounters, run.story.visits
    if ways[0].verb == "travel":
        restful = [way for way in ways if not places[way.what].team and run.health < HURT]
        return dice.pick("way", [way for way in restful if places[way.what].shown_as == "rest"] or restful or ways)
    spots = [way for way in ways if way.verb == "visit"]
    roads = [way for way in ways if way.verb == "go"]
    for way in spots:
        place = places[way.what]
        if run.story.errands.count(way.what) < (STOCKED * _needs_rest(run, TIRED) if place.rest else 1):
            return way
    if not roads:
        return SKIP if SKIP in ways else dice.pick("way", spots)
    loops = [way for way in roads if run.encounter.id in _beyond(run, [way.what])]
    if havens := [way for way in loops if run.health < HURT and (places[way.what].rest or places[way.what].spots)]:
        roads = havens if not spots and dice.chance("way", 90) else roads
    fewest = min(visits.get(way.what, 0) for way in roads)
    roads = [way for way in roads if visits.get(way.what, 0) == fewest]
    roads = [way for way in roads if way in loops] or roads
    if run.world.story.endings:  # every branch of a story should be read
        return dice.pick("way", roads)
    return max(roads, key=lambda way: _worth(run, places[way.what]))


def in_a_shop(run: Run, options: list[Choice], dice: Dice) -> Choice:
    world, place = run.world, run.encounter
    if treasure := [choice for choice in options if choice.verb == "sell" and choice.what not in world.lowest_prices]:
        return treasure[0]
    wares = [choice for choice in options if choice.verb == "buy"]
    wares = [choice for choice in wares if place.shop[choice.what] > 0 or shops.stock_of(run, choice.what)]
    gear = [choice for choice in wares if choice.what in world.gear and not run.party.inventory[choice.what]]
    foes = foes_ahead(run) if gear else []
    gains = [max(gain_from(member, world.gear[choice.what], foes) for member in run.party.team) for choice in gear]
    if gear and max(gains) > BETTER:
        return gear[gains.index(max(gains))]
    most = STOCKED if len(run.tasks) > 2 else None  # elsewhere in a town there is more to spend on
    wanted = [choice for choice in wares if choice.what not in world.gear]
    return dice.pick("shop", [choice for choice in wanted if not most or run.party.count(choice.what) < most] or [SKIP])
