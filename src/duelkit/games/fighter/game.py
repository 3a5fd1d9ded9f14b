"""Text Fighter's title and menus. The rest is the standard campaign."""

from dataclasses import replace

from duelkit.games.fighter.self_test import run_self_test
from duelkit.ui.flows.battle import help_page
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Door, Flow, Item, Menu, back

VERSION = "v0.1"


class Game(StandardGame):
    @property
    def heading(self) -> str:
        return f"{self.pack.name} {VERSION}"

    def opening(self) -> Flow[None]:
        prompt = "(((Tap)))" if self.session.device.touch else "(((Press Enter)))"
        yield replace(self.title, title=self.heading, text=prompt, insists=True)

    def title_menu(self) -> Flow[Door]:
        items = [Item("Play Game", self._choose_run), *quit_items(self.session)]
        if self.has_save:
            items.append(Item("Continue", self.continue_run))
        door: Door = yield replace(
            self.title, title=self.heading, menu=Menu(tuple(items), "title", secrets={"99": self._test})
        )
        return door

    def _choose_run(self) -> Flow[None]:
        items = (
            Item("New run", self.new_run),
            Item("Daily run", self.daily_run),
            Item("Best runs", self.show_records),
            Item("Help", lambda: help_page(self.place, self.pack.text.help)),
            *self.settings_items(),
            back(),
        )
        if door := (yield replace(self.title, title=self.heading, menu=Menu(items, "title"))):
            yield from door()

    def _test(self) -> Flow[None]:
        yield replace(self.place, title="Self-test", page=tuple(run_self_test()))
