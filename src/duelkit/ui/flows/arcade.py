"""The arcade: a menu of the installed games and the player's own packs."""

from collections import Counter
from dataclasses import replace

from duelkit.engine.base.errors import PackError, RuleError
from duelkit.packs import installed_games, load
from duelkit.packs.assets.locales import catalogue_for
from duelkit.packs.loader import read_manifest
from duelkit.packs.read.lookup import user_packs
from duelkit.support.language import set_catalogue, tr
from duelkit.ui.flows.game import StandardGame, game_for
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, index_of_value
from duelkit.ui.shell.session import Session
from duelkit.ui.shell.settings_menu import settings_menu

_BACKGROUND = Screen(backdrop="arcade", tune="title")

# The values of the two buttons. A game's card has the pack's address, which could be any text.
_SETTINGS = object()
_QUIT = object()


class Arcade(FlowModel):
    """Lets the player pick a game, and comes back to the menu when that game is quit.

    If the name of an installed game is given as the first to play, that game is opened at once.
    """

    def __init__(
        self, session: Session | None = None, allow_code: bool = False, seed: int | None = None, first_game: str = ""
    ) -> None:
        super().__init__(session)
        self.session.in_arcade = True
        self.allow_code = allow_code
        self.game: StandardGame | None = None  # the one being played
        self._seed = seed
        self._first_game = first_game
        self._cards: list[Item] = []  # made when first needed, since that reads every pack

    def flow(self) -> Flow[None]:
        """Show the menu of games, and play whichever is picked, until the player quits."""
        if self._first_game in installed_games():
            address = self._first_game
            self._first_game = ""
            yield from self._play(address)
        cursor = 0
        while True:
            set_catalogue(catalogue_for(None, self.session.language))  # the last game may have had its own translations
            items = self._menu_items()
            picked = yield replace(_BACKGROUND, title="duelkit", menu=Menu(items, "cards", cursor))
            if picked is _QUIT:
                return
            cursor = index_of_value(items, picked)
            if picked is _SETTINGS:
                yield from settings_menu(self.session, _BACKGROUND)
            else:
                yield from self._play(picked)

    def _menu_items(self) -> tuple[Item, ...]:
        if not self._cards:
            self._cards = _game_cards()
        items = list(self._cards)
        if not self.session.text_only:
            items.append(Item(tr("Settings"), _SETTINGS, detail=(tr("Speed, sound and controls."),)))
        if not self.session.device.is_browser:
            items.append(Item(tr("Quit"), _QUIT))
        return tuple(items)

    def _play(self, address: str) -> Flow[None]:
        """Play the pack at this address until it is quit, or show the mistake that stops it."""
        try:
            self.game = game_for(load(address, self.allow_code), self._seed, self.session)
            yield from self.game.flow()
        except (PackError, RuleError) as error:
            self.session.can_return_to_title = False
            yield replace(_BACKGROUND, title=tr("This game cannot be played"), page=tuple(str(error).splitlines()))
        finally:
            self.game = None


def _game_cards() -> list[Item]:
    """Return cards for the installed games, and then for the player's packs.

    One of the player's packs also shows the name of its folder if another game has the same title.
    """
    cards = [_game_card(name, address=name) for name in sorted(installed_games(), reverse=True)]
    user_cards = {path: _game_card(name, address=str(path)) for name, path in user_packs().items()}
    title_counts = Counter(card.label for card in (*cards, *user_cards.values()))
    for path, card in user_cards.items():
        is_ambiguous = title_counts[card.label] > 1
        cards.append(replace(card, note=path.name) if is_ambiguous else card)
    return cards


def _game_card(name: str, address: str) -> Item:
    """Return a pack's card, without loading the whole pack. Its picture is the middle star of its title screen."""
    try:
        manifest, theme = read_manifest(address)
    except PackError:
        return Item(name, address, detail=(tr("This pack has a mistake. Pick it to see where."),), art=name)
    stars = theme.look.stars
    return Item(
        manifest.name or name,
        address,
        detail=(manifest.description,),
        art=stars[(len(stars) - 1) // 2] if stars else name,
        backdrop=theme.look.backdrop or "field",
        theme=theme,
    )
