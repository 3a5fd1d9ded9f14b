"""Places as the rest of the program sees them: a few facts, and a component for each role that the place plays.

A designer writes a place as one flat `Encounter`. Compiling it sorts the keys into components, and fills in the
defaults that come from `[campaign]`. An inn needs no component of its own: it has a `price`, and `Gifts` with a `rest`.
A place's dialogue and scenes are scripts, which the `World` looks up by the place's id.
"""

from collections.abc import Mapping
from typing import NamedTuple

from duelkit.campaign.definitions import Campaign, Encounter, Floor, Icon, Loot
from duelkit.engine.base.schema import EMPTY_TABLE
from duelkit.engine.definitions.scenarios import Member, TurnOrderName


class Fight(NamedTuple):
    """The foes of a place, and the terms of the battle against them."""

    side_name: str
    side_art: str
    team: tuple[Member, ...]
    level: float | str | None  # a number or a formula, for the foes that state no level of their own
    slots: int | None
    agent: str | None  # None leaves it to the difficulty tier, or else to the campaign
    pools: Mapping[str, int]
    deck: dict[str, int]
    side_traits: tuple[str, ...]
    field_traits: tuple[str, ...]
    turn_order: TurnOrderName | None
    telegraph: bool  # whether the foes announce their moves


class Gifts(NamedTuple):
    """What a place gives once its fight, if it has one, is won."""

    experience: float | str  # a number or a formula; it is given only for a fight
    rest: float  # the percent of its health that each member regains
    loot: tuple[Loot, ...]
    rewards: tuple[str, ...] | None  # None for the campaign's, which depend on where the run has got to


class Shop(NamedTuple):
    """What a place sells and buys. With no arguments, it trades in nothing."""

    prices: Mapping[str, int] = EMPTY_TABLE
    stock: Mapping[str, int] = EMPTY_TABLE  # for the whole run; a thing that is not listed never runs out
    wares_per_visit: int | None = None  # if given, this many things are drawn at each visit, and one of each is sold
    bid_percent: float = 0  # what it pays for a thing, as a percent of that thing's lowest price in any shop
    fixed_bids: Mapping[str, int] = EMPTY_TABLE  # what it pays for these things instead

    @property
    def buys_things(self) -> bool:
        """Whether the party can ever sell anything to it."""
        return bool(self.bid_percent or self.fixed_bids)


class Town(NamedTuple):
    """The places that the party can visit from here, and come back from."""

    spots: tuple[str, ...]


class GeneratedMap(NamedTuple):
    """The recipe for a branching map, which is drawn afresh in each run."""

    floors: tuple[Floor, ...]
    lanes: int  # the most stops on one floor


class Place(NamedTuple):
    """A compiled `Encounter`. A component is None if the place does not play that role."""

    id: str

    # How it is shown
    name: str
    description: str
    art: str
    sign: str  # its picture on a map; if this is empty, its icon is drawn there
    icon: Icon
    has_own_icon: bool  # False if the icon was only inferred from what the place has
    position: tuple[float, float] | None  # on the fixed map, in percent across and down; None if it is not on it
    backdrop: str
    map_backdrop: str  # behind its generated map
    tune: str  # for its battle if it has a fight, and otherwise for the stay
    opening: str  # the first line of its battle; if this is empty, the pack's usual one is used

    # How it is played
    has_scene: bool  # whether a script is played on arriving
    condition: str | None  # the place is offered only while this holds
    price: int  # for going in
    once: bool  # its scenes, fight and gifts come only until it is done
    must_win: bool  # running from its fight does not lead past it
    is_checkpoint: bool
    roads: tuple[str, ...]  # the ids of the places that may follow
    only_if: Mapping[str, str]  # a condition for any of its roads, spots and wares, by id
    gifts: Gifts
    fight: Fight | None
    shop: Shop | None
    town: Town | None
    generated_map: GeneratedMap | None

    @property
    def foes(self) -> tuple[Member, ...]:
        """The team of its fight as it is written, or nobody if it has no fight."""
        return self.fight.team if self.fight else ()

    @property
    def spots(self) -> tuple[str, ...]:
        """The ids of the places that can be visited from it, which are none unless it is a town."""
        return self.town.spots if self.town else ()


def compile_place(encounter: Encounter, campaign: Campaign) -> Place:
    """Sort an encounter's keys into the components of a place."""
    return Place(
        id=encounter.id,
        name=encounter.name,
        description=encounter.description,
        art=encounter.art,
        sign=encounter.sign,
        icon=encounter.icon or _inferred_icon(encounter),
        has_own_icon=encounter.icon is not None,
        position=encounter.position,
        backdrop=encounter.backdrop,
        map_backdrop=encounter.map_backdrop,
        tune=encounter.tune or "",
        opening=encounter.opening,
        has_scene=bool(encounter.scene),
        condition=encounter.when,
        price=encounter.price,
        once=encounter.once,
        must_win=encounter.must_win,
        is_checkpoint=encounter.checkpoint,
        roads=encounter.next,
        only_if=encounter.only_if,
        gifts=_compile_gifts(encounter, campaign),
        fight=_compile_fight(encounter, campaign) if encounter.team else None,
        shop=_compile_shop(encounter) if encounter.has_shop else None,
        town=Town(encounter.spots) if encounter.spots else None,
        generated_map=GeneratedMap(encounter.floors, encounter.lanes) if encounter.floors else None,
    )


def _inferred_icon(encounter: Encounter) -> Icon:
    """Return the icon that suits what a place has."""
    if encounter.spots:
        return "town"
    if encounter.team:
        return "fight"
    if encounter.has_shop:
        return "shop"
    if encounter.rest:
        return "rest"
    if encounter.loot:
        return "treasure"
    return "event"


def _compile_fight(encounter: Encounter, campaign: Campaign) -> Fight:
    return Fight(
        side_name=encounter.foes or encounter.name,
        side_art=encounter.art,
        team=encounter.team,
        level=encounter.level,
        slots=encounter.slots or campaign.slots,
        agent=encounter.agent if "agent" in encounter.model_fields_set else None,
        pools=encounter.pools,
        deck=encounter.deck,
        side_traits=encounter.traits,
        field_traits=encounter.field,
        turn_order=encounter.turn_order,
        telegraph=campaign.telegraph if encounter.telegraph is None else encounter.telegraph,
    )


def _compile_gifts(encounter: Encounter, campaign: Campaign) -> Gifts:
    # Writing `loot = []` turns the campaign's loot off, so what matters is whether the key was written at all.
    has_campaign_loot = bool(encounter.team) and "loot" not in encounter.model_fields_set
    return Gifts(
        experience=campaign.experience if encounter.experience is None else encounter.experience,
        rest=encounter.rest,
        loot=campaign.loot if has_campaign_loot else encounter.loot,
        rewards=encounter.rewards,
    )


def _compile_shop(encounter: Encounter) -> Shop:
    return Shop(
        prices=encounter.shop,
        stock=encounter.stock,
        wares_per_visit=encounter.wares,
        bid_percent=encounter.buys,
        fixed_bids=encounter.pays,
    )
