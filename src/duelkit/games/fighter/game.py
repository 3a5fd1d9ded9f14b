"""Text Fighter's title and menus. The rest is the standard campaign."""

from dataclasses import replace

from duelkit.games.fighter.self_test import run_self_test
from duelkit.support.language import tr
from duelkit.ui.flows.battle import help_page
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuAction, back

VERSION = "v0.1"


class Game(StandardGame):
    @property
    def heading(self) -> str:
        return f"{self.pack.name} {VERSION}"

    def opening(self) -> Flow[None]:
        prompt = tr("(((Tap)))") if self.session.device.touch else tr("(((Press Enter)))")
        yield replace(self.title, title=self.heading, text=prompt, insists=True)

    def title_menu(self) -> Flow[MenuAction]:
        items = [Item(tr("Play Game"), self._choose_run), *quit_items(self.session)]
        if self.has_save:
            items.append(Item(tr("Continue"), self.continue_run))
        door: MenuAction = yield replace(
            self.title, title=self.heading, menu=Menu(tuple(items), "title", secrets={"99": self._test})
        )
        return door

    def _choose_run(self) -> Flow[None]:
        items = (
            Item(tr("New run"), self.new_run),
            Item(tr("Daily run"), self.daily_run),
            Item(tr("Best runs"), self.show_records),
            Item(tr("Help"), lambda: help_page(self.place, self.pack.text.help)),
            *self.settings_items(),
            back(),
        )
        if door := (yield replace(self.title, title=self.heading, menu=Menu(items, "title"))):
            yield from door()

    def _test(self) -> Flow[None]:
        yield replace(self.place, title=tr("Self-test"), page=tuple(run_self_test()))
