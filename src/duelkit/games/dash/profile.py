"""What a player keeps between stages: the wallet, cards, teams, progress, the garden and the Zoo."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from duelkit.campaign.save import StoredBattle
from duelkit.engine.base.errors import DuelkitError, IllegalChoice, unknown
from duelkit.engine.base.schema import EMPTY, Definition, Number, Table, Whole
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Stage, Tile, Upgrade
from duelkit.games.dash.garden import Garden, Pet
from duelkit.games.dash.stage_stats import StageStats
from duelkit.games.dash.team import Team
from duelkit.games.dash.zoo import Zoo
from duelkit.support.language import and_list, tr

SAVED_TEAMS = 3
Grids = tuple[tuple[str, ...], tuple[str, ...]]


class StoredAttempt(Definition):
    """A stage in its duel. One from a player's own file is kept whole, as the file may change."""

    stage: Stage
    tiles: tuple[Tile, ...] = ()
    team: Team
    seed: int
    chases: Whole
    showing: Table[Number]
    freed: tuple[str, ...] = ()
    duel: StoredBattle


class StoredProfile(Definition):
    wallet: Table[Whole]
    cards: list[str]
    goods: Table[Whole]
    main: list[str]
    support: list[str]
    cleared: list[str]
    red_rings_taken: Table[tuple[int, ...]]
    best_distance: Whole
    teams: tuple[Grids, ...] = ()  # the one at `slot` is `main` and `support`
    slot: Whole = 0
    upgrades: Table[Whole] = EMPTY
    ranks: Table[str] = EMPTY
    missions: Table[Whole] = EMPTY
    pets: tuple[Pet, ...] = ()
    animals: Table[Whole] = EMPTY
    habitats: tuple[str, ...] = ()
    under_way: StoredAttempt | None = None


class Profile:
    """`changed` is called after each change, to save it."""

    def __init__(self, catalogue: Catalogue, stored: StoredProfile | None = None) -> None:
        first, nothing = catalogue.first_team, dict.fromkeys(("wallet", "goods", "red_rings_taken"), EMPTY)
        stored = stored or StoredProfile.model_validate(
            {"cards": first, "main": first, "support": [], "cleared": [], "best_distance": 0, **nothing}
        )
        self.catalogue = catalogue
        self.changed: Callable[[], None] = lambda: None
        self.wallet, self.goods = Counter(stored.wallet), Counter(stored.goods)
        self.upgrades, self.missions = Counter(stored.upgrades), Counter(stored.missions)
        self.cards, self.main, self.support = list(stored.cards), list(stored.main), list(stored.support)
        self.teams = [*stored.teams, *[(tuple(self.main), tuple(self.support))] * SAVED_TEAMS][:SAVED_TEAMS]
        self.slot, self.cleared, self.ranks = stored.slot % SAVED_TEAMS, list(stored.cleared), dict(stored.ranks)
        self.red_rings_taken, self.best_distance = dict(stored.red_rings_taken), stored.best_distance
        self.garden = Garden(catalogue, [pet.model_copy(deep=True) for pet in stored.pets])
        self.zoo = Zoo(catalogue, Counter(stored.animals), list(stored.habitats))
        self.under_way: dict[str, Any] | None = stored.under_way.to_json() if stored.under_way else None
        self._check()

    def _check(self) -> None:
        catalogue, pets, rules = self.catalogue, self.garden.pets, self.catalogue.pack.rules.ruleset
        wanted: list[tuple[str, Iterable[str], Collection[str]]] = [
            ("card", self.cards, catalogue.cards),
            ("item", +self.goods, catalogue.goods),
            ("egg", (pet.egg for pet in pets), catalogue.eggs),
            ("companion", (pet.form for pet in pets if pet.form), catalogue.companions),
            ("food", (food for pet in pets for food in pet.meals), catalogue.foods),
        ]
        for kind, names, known in wanted:
            for name in (name for name in names if name not in known):
                raise DuelkitError(unknown(kind, name, known))
        for main, support in (*self.teams, (self.main, self.support)):
            placed, fits = [*main, *support], 1 <= len(main) <= rules.max_team and len(support) <= rules.max_support
            if not fits or len(set(placed)) < len(placed) or not set(placed) <= set(self.cards):
                raise DuelkitError("it is damaged: its team does not fit its cards")

    def to_json(self) -> dict[str, Any]:
        pets = [pet.model_dump(exclude_defaults=True) for pet in self.garden.pets]
        parts = {"pets": pets, "animals": +self.zoo.animals, "habitats": self.zoo.habitats}
        return {name: parts[name] if name in parts else getattr(self, name) for name in StoredProfile.model_fields}

    def team(self, goods: tuple[str, ...] = ()) -> Team:
        boons = (*self.garden.boons, *self.zoo.boons)
        return Team(tuple(self.main), tuple(self.support), goods, boons, tuple(self.upgrades.elements()))

    def shortfall(self, price: Mapping[str, int]) -> str:
        pools = self.catalogue.pack.rules.pools
        lacks = {money: cost - self.wallet[money] for money, cost in price.items() if cost > self.wallet[money]}
        short = [tr("{count} more {things}", count=n, things=pools[money].name_for(n)) for money, n in lacks.items()]
        return tr("You need {short}.", short=and_list(short)) if short else ""

    def pay(self, price: Mapping[str, int]) -> None:
        if reason := self.shortfall(price):
            raise IllegalChoice(reason)
        self.wallet.subtract(price)

    def is_locked(self, card: str) -> bool:
        when = self.catalogue.cards[card].when
        return card not in self.cards and not self.catalogue.holds(when, StageStats(cleared=self.cleared))

    def refusal(self, name: str) -> str:
        """Why this card or good cannot be bought."""
        if name in self.cards:
            return tr("You have it already.")
        if (card := self.catalogue.cards.get(name)) and self.is_locked(name):
            return card.locked or tr("Not unlocked yet.")
        return self.shortfall((card or self.catalogue.goods[name]).price)

    def buy(self, name: str) -> None:
        if reason := self.refusal(name):
            raise IllegalChoice(reason)
        self.pay((self.catalogue.cards.get(name) or self.catalogue.goods[name]).price)
        if name in self.catalogue.cards:
            self.cards.append(name)
        else:
            self.goods[name] += 1
        self.changed()

    def next_upgrade(self, card: str) -> Upgrade | None:
        return next(iter(list(self.catalogue.upgrades.values())[self.upgrades[card] :]), None)

    def upgrade(self, card: str) -> None:
        if card not in self.cards or (upgrade := self.next_upgrade(card)) is None:
            raise IllegalChoice("That card cannot be upgraded.")
        self.pay(upgrade.price)
        self.upgrades[card] += 1
        self.changed()

    def build(self, habitat: str) -> None:
        if habitat not in self.zoo.habitats:
            self.pay(self.catalogue.habitats[habitat].price)
            self.zoo.habitats.append(habitat)
            self.changed()

    def use_team(self, slot: int) -> None:
        self.teams[self.slot], self.slot = (tuple(self.main), tuple(self.support)), slot
        self.main, self.support = map(list, self.teams[slot])
        self.changed()

    def place(self, in_main: bool, position: int, card: str | None) -> None:
        """Put a card in a grid, or with None empty the place. A card that is already placed trades places."""
        rules = self.catalogue.pack.rules.ruleset
        places: list[str | None] = [*self.main, *[None] * (rules.max_team - len(self.main))]
        places += [*self.support, *[None] * (rules.max_support - len(self.support))]
        goal = position if in_main else rules.max_team + position
        if card is not None and card in places:
            places[places.index(card)] = places[goal]
        places[goal] = card
        if not any(places[: rules.max_team]) or card not in (*self.cards, None):
            raise IllegalChoice("The Main Grid needs at least one card of yours.")
        self.main, self.support = (
            list(filter(None, places[: rules.max_team])),
            list(filter(None, places[rules.max_team :])),
        )
        self.changed()
