"""Where a simulated party goes.

It is thorough: it first sees every place that it can come back from.
"""

from duelkit.campaign.autoplay.valuation import advantage
from duelkit.campaign.places import Place
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems.scouting import known_foes, reachable_from
from duelkit.campaign.tasks import SKIP, Choice
from duelkit.engine.base.dice import Dice

# The party's average health, in percent, below which it is tired or hurt.
_TIRED_BELOW = 80
_HURT_BELOW = 50
_LOW_POOL_PERCENT = 40
_MAX_RESTS_PER_STAY = 3
_RETREAT_PERCENT = 90  # how often a hurt party takes a road to a rest, so that it cannot circle for ever
_BETTER_THAN_ANY_FIGHT = 1e6


def choose_way(run: RunState, ways: list[Choice], dice: Dice) -> Choice:
    """Pick where to go: a stop on the map, or else a spot that is still worth a visit, or else a road."""
    if ways[0].verb == "travel":
        return _choose_stop(run, ways, dice)
    spots = [way for way in ways if way.verb == "visit"]
    roads = [way for way in ways if way.verb == "go"]
    for spot in spots:
        if _is_worth_visiting(run, run.world.places[spot.what]):
            return spot
    if roads:
        return _choose_road(run, roads, dice, is_in_town=bool(spots))
    return SKIP if SKIP in ways else dice.pick("way", spots)


def _choose_stop(run: RunState, stops: list[Choice], dice: Dice) -> Choice:
    """Pick a stop at random. A hurt party prefers a rest, and failing that anything but a fight."""
    if run.health >= _HURT_BELOW:
        return dice.pick("way", stops)
    places = run.world.places
    peaceful = [stop for stop in stops if places[stop.what].fight is None]
    restful = [stop for stop in peaceful if places[stop.what].icon == "rest"]
    return dice.pick("way", restful or peaceful or stops)


def _is_worth_visiting(run: RunState, spot: Place) -> bool:
    """Whether to go to a spot during this stay in town: to an inn while rest is needed, and to any other once."""
    visits = run.story.errands.count(spot.id)
    if spot.gifts.rest:
        return visits < _MAX_RESTS_PER_STAY and _needs_rest(run)
    return visits == 0


def _needs_rest(run: RunState) -> bool:
    """Whether the party is tired, or some member is low on a lasting pool."""
    if run.health < _TIRED_BELOW:
        return True
    for member in run.party.team:
        if any(full and 100 * (current / full) < _LOW_POOL_PERCENT for current, full in member.pool_levels.values()):
            return True
    return False


def _choose_road(run: RunState, roads: list[Choice], dice: Dice, *, is_in_town: bool) -> Choice:
    """Pick among the least travelled roads, preferring those that lead back here. A hurt party seeks a rest first."""
    places = run.world.places
    round_trips = [road for road in roads if run.place.id in reachable_from(run, [road.what])]
    retreats = [road for road in round_trips if places[road.what].gifts.rest or places[road.what].town]
    wants_retreat = bool(retreats) and run.health < _HURT_BELOW and not is_in_town
    if wants_retreat and dice.chance("way", _RETREAT_PERCENT):
        roads = retreats

    visits = run.story.visits
    min_visits = min(visits.get(road.what, 0) for road in roads)
    least_travelled = [road for road in roads if visits.get(road.what, 0) == min_visits]
    candidates = [road for road in least_travelled if road in round_trips] or least_travelled
    if run.world.storybook.endings:
        return dice.pick("way", candidates)  # so that, over many runs, every branch of the story is played
    return max(candidates, key=lambda road: _appeal(run, places[road.what]))


def _appeal(run: RunState, place: Place) -> float:
    """Rate a place to go to. A fight rates as the best member's advantage in it.

    A place with no fight beats any fight if it suits the party: a rest if the party is tired, and otherwise any other.
    """
    if place.fight:
        foes = known_foes(run, place.id)
        return max(advantage(member, foes) for member in run.party.team if member.standing)
    gives_rest = bool(place.gifts.rest)
    is_tired = run.health < _TIRED_BELOW
    return _BETTER_THAN_ANY_FIGHT if gives_rest == is_tired else 0
