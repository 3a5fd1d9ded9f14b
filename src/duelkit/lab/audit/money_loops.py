"""Finds loops that make money: things to buy, use or visit that pay more than they cost, again and again."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from duelkit.campaign.autoplay.ledger import GOODS
from duelkit.campaign.autoplay.standing_orders import MAX_REPEATS
from duelkit.campaign.systems.shops import best_bids
from duelkit.engine.effects.adjust import Adjust
from duelkit.engine.effects.effect import walk_effects
from duelkit.lab.audit.budget import games_within
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.findings import campaign_command, join_names, make_finding
from duelkit.lab.audit.matchups import SCREENING_SEED
from duelkit.lab.measures.statistics import mean_of
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.experiments import Experiment, play, together
from duelkit.lab.running.jobs import game_seed
from duelkit.packs import Pack

_BUDGET = 4_000
_MIN_RUNS = 4  # for each suspect
_MAX_RUNS = 16
_LOOPING_RUN_COST = 3  # times that of a usual run
# A loop that does run out still counts if it is repeated this often, and pays this many times all other income.
_WINDFALL_REPEATS = 5
_WINDFALL_RATIO = 5
_PAYING_STEPS = ("give", "play", "offer")  # the steps of a scene that can leave the party richer


class _Count(StrEnum):
    """The counters of a `ProfitJob`."""

    PLAYED = auto()  # game
    PROFIT = auto()  # game; from the thing, counting the worth of any goods that it brought
    OTHER_INCOME = auto()
    REPEATS = auto()  # how often the thing was bought, used or visited, whichever was commonest


@dataclass(frozen=True)
class ProfitJob:
    """Plays one run of the campaign, and counts what the party made from one thing and from all else."""

    pack: Pack
    agent: str
    thing: str

    def __call__(self, game: int, tally: Tally) -> None:
        result = self.pack.plugin.play_through(self.pack, game_seed(SCREENING_SEED, game), self.agent, quick=True)
        from_thing = []
        other_income = []
        for (how, source), amount in result.money_flows.items():
            if source == self.thing:
                from_thing.append(amount)
            elif amount > 0 and how != GOODS:
                other_income.append(amount)
        repeats = [count for (_, subject), count in result.choice_counts.items() if subject == self.thing]

        tally[_Count.PLAYED, game] = 1
        tally[_Count.PROFIT, game] = round(sum(from_thing))
        tally[_Count.OTHER_INCOME] += round(sum(other_income))
        tally[_Count.REPEATS] += max(repeats, default=0)


def find_money_loops(audit: AuditContext, run_cost: float) -> Experiment[None]:
    """Play runs that go for each thing that might make money, as far as the budget goes, and report those that do."""
    pack = audit.pack
    if not pack.world.currency:
        return
    suspects = _possible_money_makers(pack)
    budget = audit.scale_budget(_BUDGET)
    limit = max(1, int(budget / (_MIN_RUNS * run_cost)))
    tried = suspects[:limit]
    skipped = suspects[limit:]
    if skipped:
        audit.report.not_tested.append(f"These might make money, and were not followed: {join_names(pack, skipped)}.")
    runs = games_within(budget, _LOOPING_RUN_COST * len(tried) * run_cost, at_least=_MIN_RUNS, at_most=_MAX_RUNS)
    yield from together(_check_profit(audit, thing, runs) for thing in tried)


def _possible_money_makers(pack: Pack) -> list[str]:
    """Things that sell for more than their price, actions that change the party's valuables, and places that pay."""
    world = pack.world
    bids = best_bids(world)
    valuables = {world.currency, *(thing for thing, bid in bids.items() if bid)}
    resellable = [thing for thing, price in world.lowest_prices.items() if bids.get(thing, 0) > price]
    suspects = [*resellable, *_actions_that_adjust(pack, valuables), *_paying_places(pack, valuables)]
    return list(dict.fromkeys(suspects))


def _actions_that_adjust(pack: Pack, pools: set[str]) -> Iterator[str]:
    """The actions that change how much there is in any of these pools."""
    for action_id, action in pack.actions.items():
        adjusted = {effect.adjust for effect in walk_effects(action.effects) if isinstance(effect, Adjust)}
        if adjusted & pools:
            yield action_id


def _paying_places(pack: Pack, valuables: set[str]) -> Iterator[str]:
    """The places with no fight that can be visited again, and that give something by loot, a reward or a scene."""
    world = pack.world
    reachable: set[str] = set()
    for place in world.places.values():
        reachable.update(place.spots, place.roads)
    with_paying_scenes = _places_with_paying_scenes(pack)
    for place_id, place in world.places.items():
        has_valuable_loot = any(valuables.intersection(drop.find) for drop in place.gifts.loot)
        pays = has_valuable_loot or bool(place.gifts.rewards) or place_id in with_paying_scenes
        is_repeatable = place_id in reachable and not place.fight and not place.once
        if pays and is_repeatable:
            yield place_id


def _places_with_paying_scenes(pack: Pack) -> set[str]:
    """The places that have a script which may give the party something."""
    places = set()
    for script in pack.world.scripts.values():
        table, _, rest = script.id.partition(".")  # a place's script has an id such as `encounters.well.scene`
        owner, _, _ = rest.partition(".")
        if table == "encounters" and any(step.verb in _PAYING_STEPS for step in script.steps):
            places.add(owner)
    return places


def _check_profit(audit: AuditContext, thing: str, runs: int) -> Experiment[None]:
    """Report a thing if going for it surely makes money, and either need never stop or dwarfs all other income."""
    pack = audit.pack
    agent = f"{audit.player}+{thing}"  # the player, with a standing order to go for the thing
    tally = yield from play(ProfitJob(pack, agent, thing), range(runs))
    profit = mean_of(tally[_Count.PROFIT, game] for game in tally.breakdown(_Count.PLAYED))
    repeats = tally.per_game(_Count.REPEATS)

    # The simulated player stops after a set number of repeats. To get halfway there is a sign that nothing else would.
    is_unlimited = _is_always_in_stock(pack, thing) or repeats >= MAX_REPEATS / 2
    dwarfs_other_income = profit["value"] * tally.games >= _WINDFALL_RATIO * tally[_Count.OTHER_INCOME]
    is_windfall = dwarfs_other_income and repeats >= _WINDFALL_REPEATS
    if profit["low"] <= 0 or not (is_unlimited or is_windfall):
        return
    currency = pack.name_of(pack.world.currency)
    message = (
        f"{pack.name_of(thing)} is a loop that makes money: going for it {repeats:.0f} times a run clears "
        f"{profit['value']:,.0f} {currency}, beside {tally.per_game(_Count.OTHER_INCOME):,.0f} from all else."
    )
    reproduce = campaign_command(pack, agent, runs)
    audit.report.findings.append(
        make_finding("money_loop", "severe", culprits=[thing], message=message, effect=profit, reproduce=reproduce)
    )


def _is_always_in_stock(pack: Pack, thing: str) -> bool:
    """Whether some shop always offers a thing, and never runs out of it."""
    shops = [place.shop for place in pack.world.places.values() if place.shop]
    return any(thing in shop.prices and thing not in shop.stock and not shop.wares_per_visit for shop in shops)
