"""What all the screens of a run share: their background, and the making and saving of a choice."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from duelkit.campaign.notices import Notice
from duelkit.campaign.run import Run
from duelkit.campaign.tasks import SKIP, Choice
from duelkit.packs import Pack
from duelkit.support.language import tr, trn
from duelkit.ui.flows.adventure.menu_items import member_item
from duelkit.ui.flows.adventure.notices import NoticeScreens
from duelkit.ui.flows.adventure.staging import Staging
from duelkit.ui.narration.board import health_text
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuStyle, Screen
from duelkit.ui.shell.session import Session


class RunUiContext:
    """A run, with all that its screens need in order to show it and to change it.

    `save` is called after every choice.
    """

    def __init__(self, session: Session, pack: Pack, run: Run, save: Callable[[], None]) -> None:
        self.session = session
        self.pack = pack
        self.run = run
        self.save = save
        self.staging = Staging(pack, run)
        self.notice_screens = NoticeScreens(pack, run, self.staging)

    def make_choice(self, choice: Choice) -> Flow[None]:
        """Answer the run's decision, save the run, and show what came of it."""
        notices = self.run.choose(choice)
        self.save()
        yield from self.show_notices(notices, after_purchase=choice.verb == "buy")

    def show_notices(self, notices: Sequence[Notice], *, after_purchase: bool = False) -> Flow[None]:
        """Show a screen for each notice. The last line before a question is left for the question's own screen."""
        if notices and self._is_pending_question(notices[-1]):
            notices = notices[:-1]
        yield from self.notice_screens.show(notices, after_purchase=after_purchase)

    def _is_pending_question(self, notice: Notice) -> bool:
        """Whether a notice is the line of speech that the player is now asked to answer."""
        decision = self.run.decision
        return decision is not None and decision.kind == "ask" and notice.speech is self.run.story.prompt

    def status_screen(self, *, always_show_health_bars: bool = False) -> Screen:
        """Return the backdrop of where the party is, with its status line and its members' health bars.

        A hero who travels alone usually has no bar, and their health is in the status line instead.
        """
        setting = self.run.setting
        has_health_bars = always_show_health_bars or len(setting.party) > 1
        return replace(
            self.staging.background(setting),
            status=self._status_line(with_hero=not has_health_bars),
            party=setting.party if has_health_bars else (),
        )

    def _status_line(self, *, with_hero: bool) -> str:
        """Return a line such as "3 wins · Level 2 · Health 18/24 · 40 gold". A campaign with scenes counts no wins."""
        run = self.run
        if not run.party.team:
            return ""
        parts = []
        if run.wins and not run.world.scripts:
            parts.append(trn("{count} win", "{count} wins", run.wins))
        if with_hero:
            hero = run.party.team[0]
            has_levelling = bool(run.world.experience_for(2))
            if has_levelling or hero.level > 1:
                parts.append(tr("Level {level}", level=hero.level))
            parts.append(f"{self.pack.rules.stats['hp'].name} {health_text(hero.hp, hero.max_hp)}")
        if currency := run.world.currency:
            parts.append(self.pack.rules.pools[currency].format_amount(run.money))
        return " · ".join(parts)

    def menu_screen(
        self, title: str, items: Sequence[Item], *, text: str = "", style: MenuStyle = "cards", cursor: int = 0
    ) -> Screen:
        """Return a menu on top of the status screen. A cursor past the last item is moved back to it."""
        menu = Menu(tuple(items), style, cursor=min(cursor, len(items) - 1))
        return replace(self.status_screen(), title=title, text=text, menu=menu)

    def member_items(self, choices: Iterable[Choice]) -> list[Item]:
        """Return a card for the team member that each choice is about. The choice to skip gets none."""
        team = self.run.party.team
        return [member_item(self.pack, team[choice.who], choice) for choice in choices if choice != SKIP]
