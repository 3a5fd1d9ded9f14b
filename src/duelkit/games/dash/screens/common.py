"""What many of Dash's menus need: money in words, and a way to keep the cursor where it was."""

from collections.abc import Mapping

from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import CURRENCIES, RED_RINGS, RINGS
from duelkit.games.dash.profile import Profile
from duelkit.support.language import tr

HIGHLIGHT_COLOR = "#1f7a48"  # of an item that stands out from the rest of its menu
HEART_ART = "heart"
PURCHASE_JINGLE = "pickup"


def wallet_text(profile: Profile) -> str:
    """All that the player has, as in "120 rings · 1 red ring"."""
    pools = profile.catalogue.pack.rules.pools
    return " · ".join(pools[currency].format_amount(profile.wallet[currency]) for currency in CURRENCIES)


def money_text(catalogue: Catalogue, money: Mapping[str, int]) -> str:
    """A price or a reward, as in "300 rings + 2 red rings"."""
    pools = catalogue.pack.rules.pools
    return " + ".join(pools[currency].format_amount(amount) for currency, amount in money.items())


def short_price_text(catalogue: Catalogue, price: Mapping[str, int]) -> str:
    """A price in few enough letters to fit on a card, as in "300 + 2 red"."""
    if len(price) > 1:
        return tr("{rings} + {red} red", rings=price[RINGS], red=price[RED_RINGS])
    return money_text(catalogue, price)
