"""The menu of games."""

from collections import Counter
from dataclasses import replace

from duelkit.engine.base.errors import PackError, RuleError
from duelkit.packs import installed_games, load
from duelkit.packs.assets.locales import catalogue_for
from duelkit.packs.loader import peek
from duelkit.packs.read.sources import user_packs
from duelkit.support.language import speak, tr
from duelkit.ui.flows.game import StandardGame, game_for
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.pause import settings_menu
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session


def _card(name: str, address: str) -> Item:
    try:
        manifest, theme = peek(address)
    except PackError:
        return Item(name, address, detail=(tr("This pack has a mistake. Pick it to see where."),), art=name)
    stars = theme.look.stars
    star = stars[(len(stars) - 1) // 2] if stars else name
    return Item(
        manifest.name or name,
        address,
        detail=(manifest.description,),
        art=star,
        backdrop=theme.look.backdrop or "field",
        theme=theme,
    )


class Arcade(FlowModel):
    """With `first`, that game is opened at once."""

    def __init__(
        self, session: Session | None = None, allow_code: bool = False, seed: int | None = None, first: str = ""
    ) -> None:
        super().__init__(session)
        self.allow_code, self.seed, self.first = allow_code, seed, first
        self.session.in_arcade = True
        self._cards: list[Item] = []
        self.game: StandardGame | None = None  # the one being played

    def _play(self, address: str, place: Screen) -> Flow[None]:
        try:
            self.game = game_for(load(address, self.allow_code), self.seed, self.session)
            yield from self.game.flow()
        except (PackError, RuleError) as error:
            self.session.has_title = False
            yield replace(place, title=tr("This game cannot be played"), page=tuple(str(error).splitlines()))
        finally:
            self.game = None

    def flow(self) -> Flow[None]:
        place = Screen(backdrop="arcade", tune="title")
        if (first := self.first) in installed_games():
            self.first = ""
            yield from self._play(first, place)
        cursor = 0
        while True:
            speak(catalogue_for(None, self.session.language))
            items = self._items()
            if not (picked := (yield replace(place, title="duelkit", menu=Menu(tuple(items), "cards", cursor)))):
                return
            cursor = [item.value for item in items].index(picked)
            yield from settings_menu(self.session, place) if picked is settings_menu else self._play(picked, place)

    def _items(self) -> list[Item]:
        if not self._cards:
            self._cards = self._game_cards()
        about = (tr("Speed, sound and controls."),)
        settings = [] if self.session.text_only else [Item(tr("Settings"), settings_menu, detail=about)]
        return [*self._cards, *settings, *([] if self.session.device.browser else [Item(tr("Quit"), False)])]

    def _game_cards(self) -> list[Item]:
        items = [_card(name, name) for name in sorted(installed_games(), reverse=True)]
        own = {path: _card(name, str(path)) for name, path in user_packs().items()}
        titles = Counter(item.label for item in (*items, *own.values()))
        return items + [replace(item, note=path.name) if titles[item.label] > 1 else item for path, item in own.items()]
