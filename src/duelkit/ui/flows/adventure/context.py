"""What the screens of a run share: where it is, and the making and saving of a choice."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from duelkit.campaign.run import Run
from duelkit.campaign.tasks import SKIP, Choice, Notice
from duelkit.packs import Pack
from duelkit.support.language import tr, trn
from duelkit.ui.flows.adventure import menu_items
from duelkit.ui.flows.adventure.notices import News
from duelkit.ui.narration.board import health_text
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuStyle, Screen
from duelkit.ui.shell.session import Session


class RunUiContext:
    """`save` is called after every choice."""

    def __init__(self, session: Session, pack: Pack, run: Run, save: Callable[[], None]) -> None:
        self.session, self.pack, self.run, self.save = session, pack, run, save
        self.news = News(pack, run)

    def tell(self, notices: Iterable[Notice]) -> Flow[None]:
        """The last line before a question is left for the question's own screen."""
        told, task = list(notices), self.run.decision
        if task and task.kind == "ask" and told and told[-1].speech is self.run.story.prompt:
            told.pop()
        for screen in self.news.screens(told):  # noqa: UP028 (a plain iterator cannot be sent the answer)
            yield screen

    def make(self, choice: Choice) -> Flow[None]:
        notices = self.run.choose(choice)
        self.save()
        self.news.is_shopping = choice.verb == "buy"
        yield from self.tell(notices)

    def place(self, with_plates: bool = False) -> Screen:
        """One who travels alone has its health in the status, unless there is room for a plate."""
        run, setting = self.run, self.run.setting
        status = [trn("{count} win", "{count} wins", run.wins)] if run.wins and not run.world.scripts else []
        if len(run.party.team) == 1 and not with_plates:
            hero = run.party.team[0]
            status += [tr("Level {level}", level=hero.level)] if run.world.experience_for(2) or hero.level > 1 else []
            status.append(f"{self.pack.rules.stats['hp'].name} {health_text(hero.hp, hero.max_hp)}")
        if currency := run.world.campaign.currency:
            status.append(self.pack.rules.pools[currency].counted(run.money))
        party = setting.party if with_plates or len(setting.party) > 1 else ()
        return replace(self.news.place(setting), status=" · ".join(status) if run.party.team else "", party=party)

    def menu(self, title: str, text: str, items: Sequence[Item], style: MenuStyle = "cards", cursor: int = 0) -> Screen:
        return replace(
            self.place(), title=title, text=text, menu=Menu(tuple(items), style, min(cursor, len(items) - 1))
        )

    def members(self, choices: Iterable[Choice]) -> list[Item]:
        return [menu_items.member_item(self.pack, self.run.party.team[c.who], c) for c in choices if c != SKIP]
