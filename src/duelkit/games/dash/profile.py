"""What a player keeps between stages: the wallet, cards, goods and progress."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from duelkit.engine.base.errors import DuelkitError, IllegalChoice, unknown
from duelkit.engine.base.schema import Definition, Table, Whole
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.team import Team
from duelkit.language import and_list, tr


class StoredProfile(Definition):
    wallet: Table[Whole]
    cards: list[str]
    goods: Table[Whole]
    main: list[str]
    support: list[str]
    cleared: list[str]
    red_rings_taken: Table[tuple[int, ...]]
    best_distance: Whole


class Profile:
    """`changed` is called after each change, to save it."""

    def __init__(self, catalogue: Catalogue, stored: StoredProfile | None = None) -> None:
        self.catalogue = catalogue
        self.changed: Callable[[], None] = lambda: None
        self.wallet: Counter[str] = Counter(stored.wallet if stored else {})
        self.goods: Counter[str] = Counter(stored.goods if stored else {})
        self.cards = list(stored.cards if stored else catalogue.first_team)
        self.main = list(stored.main if stored else catalogue.first_team)
        self.support = list(stored.support if stored else ())
        self.cleared = list(stored.cleared if stored else ())
        self.red_rings_taken = dict(stored.red_rings_taken if stored else {})
        self.best_distance = stored.best_distance if stored else 0
        for kind, names, known in (("card", self.cards, catalogue.cards), ("item", +self.goods, catalogue.goods)):
            for name in (name for name in names if name not in known):
                raise DuelkitError(unknown(kind, name, known))
        placed, rules = self.main + self.support, catalogue.pack.rules.ruleset
        fits = 1 <= len(self.main) <= rules.max_team and len(self.support) <= rules.max_support
        if not fits or len(set(placed)) < len(placed) or not set(placed) <= set(self.cards):
            raise DuelkitError("it is damaged: its team does not fit its cards")

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in StoredProfile.model_fields}

    def team(self, goods: tuple[str, ...] = ()) -> Team:
        return Team(tuple(self.main), tuple(self.support), goods)

    def refusal(self, name: str) -> str:
        """Why this card or good cannot be bought."""
        if name in self.cards:
            return tr("You have it already.")
        price = (self.catalogue.cards.get(name) or self.catalogue.goods[name]).price
        pools = self.catalogue.pack.rules.pools
        short = [
            tr("{count} more {things}", count=cost - self.wallet[m], things=pools[m].name_for(cost - self.wallet[m]))
            for m, cost in price.items()
            if cost > self.wallet[m]
        ]
        return tr("You need {short}.", short=and_list(short)) if short else ""

    def buy(self, name: str) -> None:
        if reason := self.refusal(name):
            raise IllegalChoice(reason)
        self.wallet.subtract((self.catalogue.cards.get(name) or self.catalogue.goods[name]).price)
        if name in self.catalogue.cards:
            self.cards.append(name)
        else:
            self.goods[name] += 1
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
