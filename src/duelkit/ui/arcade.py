"""The menu of games."""

from duelkit.engine.errors import PackError
from duelkit.packs import installed_games, load
from duelkit.packs.loader import peek
from duelkit.ui.game import game_for
from duelkit.ui.model import FlowModel
from duelkit.ui.pause import settings_menu
from duelkit.ui.screens import Flow, Item, Menu, Screen


def _card(name: str) -> Item:
    try:
        manifest, theme = peek(name)
    except PackError as error:
        return Item(name, name, refusal=str(error.problems[0]), art=name)
    star = theme.look.stars[len(theme.look.stars) // 2 - 1 + len(theme.look.stars) % 2] if theme.look.stars else name
    return Item(
        manifest.name or name, name, detail=(manifest.description,), art=star, backdrop=theme.look.backdrop, theme=theme
    )


class Arcade(FlowModel):
    def flow(self) -> Flow[None]:
        place = Screen(backdrop="arcade", tune="title")
        items = [_card(name) for name in sorted(installed_games(), reverse=True)]
        items += (
            [] if self.session.text_only else [Item("Settings", settings_menu, detail=("Speed, sound and controls.",))]
        )
        items.append(Item("Quit", False))
        cursor = 0
        while picked := (
            yield Screen(backdrop="arcade", tune="title", title="duelkit", menu=Menu(tuple(items), "cards", cursor))
        ):
            cursor = [item.value for item in items].index(picked)
            if picked is settings_menu:
                yield from settings_menu(self.session, place)
            else:
                yield from game_for(load(picked), session=self.session).flow()
