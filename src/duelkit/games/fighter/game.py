"""Text Fighter's title screen and menus. The rest of the game is the standard campaign."""

from dataclasses import replace

from duelkit.games.fighter.self_test import run_self_test
from duelkit.support.language import tr
from duelkit.ui.flows.battle import show_help
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuAction, Screen, back_item

VERSION = "v0.1"
SELF_TEST_NUMBER = "99"  # typed at the title menu, which does not list it


class Game(StandardGame):
    """The whole of Text Fighter."""

    @property
    def _versioned_title(self) -> Screen:
        """The title screen, with the game's version after its name."""
        return replace(self.title_screen, title=f"{self.pack.name} {VERSION}")

    def opening(self) -> Flow[None]:
        prompt = tr("(((Tap)))") if self.session.device.is_touch else tr("(((Press Enter)))")
        yield replace(self._versioned_title, text=prompt, waits_in_terminal=True)

    def title_menu(self) -> Flow[MenuAction]:
        items = [Item(tr("Play Game"), self._play_game_menu), *quit_items(self.session)]
        if self.has_save:
            items.append(Item(tr("Continue"), self.continue_run))  # last, so that Play Game and Quit stay 1 and 2
        menu = Menu(tuple(items), "title", hidden_codes={SELF_TEST_NUMBER: self._show_self_test})
        action: MenuAction = yield replace(self._versioned_title, menu=menu)
        return action

    def _play_game_menu(self) -> Flow[None]:
        """Offer the kinds of run, the records, the help and the settings, and do whichever is picked."""
        items = (
            Item(tr("New run"), self.new_run),
            Item(tr("Daily run"), self.new_daily_run),
            Item(tr("Best runs"), self.show_best_runs),
            Item(tr("Help"), self._show_help),
            *self.settings_items(),
            back_item(),
        )
        action: MenuAction | None = yield replace(self._versioned_title, menu=Menu(items, "title"))
        if action is not None:
            yield from action()

    def _show_help(self) -> Flow[None]:
        yield from show_help(self.background, self.pack.text.help)

    def _show_self_test(self) -> Flow[None]:
        yield replace(self.background, title=tr("Self-test"), page=tuple(run_self_test()))
