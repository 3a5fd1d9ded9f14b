"""What a player keeps between stages: the wallet, cards, teams, progress, the garden and the Zoo."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from duelkit.engine.base.errors import DuelkitError, IllegalChoice, unknown_name_message
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Stage, Upgrade
from duelkit.games.dash.garden import Garden
from duelkit.games.dash.save import StoredProfile
from duelkit.games.dash.stage_stats import StageStats
from duelkit.games.dash.team import Team
from duelkit.games.dash.zoo import Zoo
from duelkit.support.language import join_with_and, tr

TEAM_SLOTS = 3  # how many teams a profile remembers


class Grids(NamedTuple):
    """The cards in a team's Main Grid and Secondary Grid."""

    main: tuple[str, ...]
    support: tuple[str, ...]


class GridPlace(NamedTuple):
    """One place for a card, counted from 0 within its grid."""

    is_main: bool
    position: int


class Profile:
    """One player's possessions and progress. With nothing `stored`, it is a new player's.

    Whoever changes a profile calls `on_change` afterwards, as its own methods do. The game sets that to save it.
    """

    def __init__(self, catalogue: Catalogue, stored: StoredProfile | None = None) -> None:
        """Raises `DuelkitError` if what was stored does not fit the pack."""
        stored = stored or _new_save(catalogue)
        self.catalogue = catalogue
        self.on_change: Callable[[], None] = lambda: None

        self.wallet = Counter(stored.wallet)  # by currency
        self.cards = list(stored.cards)
        self.goods = Counter(stored.goods)
        self.upgrade_levels = Counter(stored.upgrades)  # by card

        # The team in use is `main` and `support`. Its slot is brought up to date only when the player leaves it.
        self.main = list(stored.main)
        self.support = list(stored.support)
        self.team_slot = stored.slot % TEAM_SLOTS
        self._saved_teams = [Grids(*grids) for grids in stored.teams[:TEAM_SLOTS]]
        while len(self._saved_teams) < TEAM_SLOTS:
            self._saved_teams.append(self.grids)

        self.cleared_stages = list(stored.cleared)
        self.best_ranks = dict(stored.ranks)  # by stage
        self.red_rings_taken = dict(stored.red_rings_taken)  # by stage, the numbers of those that are gone
        self.mission_progress = Counter(stored.missions)  # by mission, the wins that have counted towards it
        self.best_distance = stored.best_distance  # of the endless run, in metres

        self.garden = Garden(catalogue, [pet.model_copy(deep=True) for pet in stored.pets])
        self.zoo = Zoo(catalogue, Counter(stored.animals), list(stored.habitats))

        # The JSON of a `StoredAttempt`, if a stage is in its duel.
        self.saved_attempt = stored.under_way.to_json() if stored.under_way else None

        self._check_ids()
        self._check_teams()

    def _check_ids(self) -> None:
        """Raise if the profile holds something that the pack does not have."""
        catalogue = self.catalogue
        pets = self.garden.pets
        _require_known("card", self.cards, catalogue.cards)
        _require_known("item", self.goods_in_stock, catalogue.goods)
        _require_known("egg", [pet.egg for pet in pets], catalogue.eggs)
        _require_known("companion", [pet.form for pet in pets if pet.has_hatched], catalogue.companions)
        for pet in pets:
            _require_known("food", pet.meals, catalogue.foods)

    def _check_teams(self) -> None:
        """Raise unless every team fits its grids, and is made of different cards that the player owns."""
        for main, support in (*self._saved_teams, self.grids):
            placed = [*main, *support]
            main_fits = 1 <= len(main) <= self.catalogue.main_grid_size
            support_fits = len(support) <= self.catalogue.support_grid_size
            are_different = len(set(placed)) == len(placed)
            are_owned = set(placed) <= set(self.cards)
            if not (main_fits and support_fits and are_different and are_owned):
                raise DuelkitError("it is damaged: its team does not fit its cards")

    def to_json(self) -> dict[str, Any]:
        """The body of a save file, which `StoredProfile` reads back."""
        return {
            "wallet": self.wallet,
            "cards": self.cards,
            "goods": self.goods,
            "main": self.main,
            "support": self.support,
            "cleared": self.cleared_stages,
            "red_rings_taken": self.red_rings_taken,
            "best_distance": self.best_distance,
            "teams": self._saved_teams,
            "slot": self.team_slot,
            "upgrades": self.upgrade_levels,
            "ranks": self.best_ranks,
            "missions": self.mission_progress,
            "pets": [pet.model_dump(exclude_defaults=True) for pet in self.garden.pets],
            "animals": {animal_id: count for animal_id, count in self.zoo.animal_counts.items() if count > 0},
            "habitats": self.zoo.built_habitats,
            "under_way": self.saved_attempt,
        }

    def is_egg_waiting_in(self, stage: Stage) -> bool:
        """Whether a stage has an egg that the player has yet to collect."""
        return bool(stage.egg) and not self.garden.has_egg_from(stage.id)

    # Spending

    @property
    def goods_in_stock(self) -> list[str]:
        """The goods of which the player has at least one."""
        return [good_id for good_id, count in self.goods.items() if count > 0]

    def payment_refusal(self, price: Mapping[str, int]) -> str:
        """A sentence that says how much the player is short of a price; empty if the player can pay."""
        shortfalls = []
        for currency, cost in price.items():
            missing = cost - self.wallet[currency]
            if missing > 0:
                things = self.catalogue.pack.rules.pools[currency].name_for(missing)
                shortfalls.append(tr("{count} more {things}", count=missing, things=things))
        if not shortfalls:
            return ""
        return tr("You need {short}.", short=join_with_and(shortfalls))

    def pay(self, price: Mapping[str, int]) -> None:
        """Take a price from the wallet, or raise `IllegalChoice`. The caller adds what was bought, and then saves."""
        if refusal := self.payment_refusal(price):
            raise IllegalChoice(refusal)
        self.wallet.subtract(price)

    def is_locked(self, card_id: str) -> bool:
        """Whether a card is neither owned nor on sale yet."""
        if card_id in self.cards:
            return False
        condition = self.catalogue.cards[card_id].when
        return not self.catalogue.condition_holds(condition, StageStats(cleared=self.cleared_stages))

    def purchase_refusal(self, product_id: str) -> str:
        """Why a card or a good cannot be bought; empty if it can."""
        if product_id in self.cards:
            return tr("You have it already.")
        if product_id in self.catalogue.cards and self.is_locked(product_id):
            return self.catalogue.cards[product_id].locked or tr("Not unlocked yet.")
        return self.payment_refusal(self._price_of(product_id))

    def _price_of(self, product_id: str) -> Mapping[str, int]:
        """The price of a card or a good."""
        if product_id in self.catalogue.cards:
            return self.catalogue.cards[product_id].price
        return self.catalogue.goods[product_id].price

    def buy(self, product_id: str) -> None:
        """Buy a card or a good, or raise `IllegalChoice`."""
        if refusal := self.purchase_refusal(product_id):
            raise IllegalChoice(refusal)
        self.pay(self._price_of(product_id))
        if product_id in self.catalogue.cards:
            self.cards.append(product_id)
        else:
            self.goods[product_id] += 1
        self.on_change()

    def next_upgrade(self, card_id: str) -> Upgrade | None:
        """The upgrade that a card would get next; None if it has them all."""
        upgrades = list(self.catalogue.upgrades.values())
        level = self.upgrade_levels[card_id]
        return upgrades[level] if level < len(upgrades) else None

    def buy_upgrade(self, card_id: str) -> None:
        """Buy the next upgrade for one of the player's cards, or raise `IllegalChoice`."""
        upgrade = self.next_upgrade(card_id)
        if card_id not in self.cards or upgrade is None:
            raise IllegalChoice("That card cannot be upgraded.")
        self.pay(upgrade.price)
        self.upgrade_levels[card_id] += 1
        self.on_change()

    def build_habitat(self, habitat_id: str) -> None:
        """Pay for a habitat of the Zoo, unless it is built already. Raises `IllegalChoice` if it costs too much."""
        if habitat_id in self.zoo.built_habitats:
            return
        self.pay(self.catalogue.habitats[habitat_id].price)
        self.zoo.built_habitats.append(habitat_id)
        self.on_change()

    # Teams

    @property
    def grids(self) -> Grids:
        """The cards of the team in use."""
        return Grids(tuple(self.main), tuple(self.support))

    def grids_in(self, slot: int) -> Grids:
        """The cards of the team in one of the `TEAM_SLOTS`."""
        return self.grids if slot == self.team_slot else self._saved_teams[slot]

    def team(self, goods: tuple[str, ...] = ()) -> Team:
        """The team in use as it would go into a stage, with these goods and with all that it has earned."""
        return Team(
            main=tuple(self.main),
            support=tuple(self.support),
            goods=goods,
            bonus_traits=(*self.garden.bonus_traits, *self.zoo.bonus_traits),
            upgrades=tuple(self.upgrade_levels.elements()),
        )

    def switch_team(self, slot: int) -> None:
        """Put the team in use back in its slot, and use the one in this slot."""
        self._saved_teams[self.team_slot] = self.grids
        self.team_slot = slot
        self.main = list(self._saved_teams[slot].main)
        self.support = list(self._saved_teams[slot].support)
        self.on_change()

    def place_card(self, place: GridPlace, card_id: str | None) -> None:
        """Put a card in a grid, or with None empty the place. A card that is already in the team trades places.

        Each grid then closes any gaps. Raises `IllegalChoice` for an empty Main Grid, or a card that is not owned.
        """
        # With both grids in one list, a trade between them is like a trade within one.
        main_size = self.catalogue.main_grid_size
        places = _padded(self.main, main_size) + _padded(self.support, self.catalogue.support_grid_size)
        target = place.position if place.is_main else main_size + place.position
        if card_id is not None and card_id in places:
            places[places.index(card_id)] = places[target]
        places[target] = card_id

        main = [placed for placed in places[:main_size] if placed]
        is_unowned = card_id is not None and card_id not in self.cards
        if not main or is_unowned:
            raise IllegalChoice("The Main Grid needs at least one card of yours.")
        self.main = main
        self.support = [placed for placed in places[main_size:] if placed]
        self.on_change()


def _new_save(catalogue: Catalogue) -> StoredProfile:
    """What a new player has: the starting cards in the Main Grid, and nothing else."""
    return StoredProfile(
        wallet={},
        cards=catalogue.starting_cards,
        goods={},
        main=catalogue.starting_cards,
        support=[],
        cleared=[],
        red_rings_taken={},
        best_distance=0,
    )


def _require_known(kind: str, ids: Iterable[str], known_ids: Collection[str]) -> None:
    """Raise `DuelkitError` for the first id that is not known."""
    for stored_id in ids:
        if stored_id not in known_ids:
            raise DuelkitError(unknown_name_message(kind, stored_id, known_ids))


def _padded(card_ids: Sequence[str], size: int) -> list[str | None]:
    """A grid's cards, followed by None for each of its empty places."""
    empty_places = [None] * (size - len(card_ids))
    return [*card_ids, *empty_places]
