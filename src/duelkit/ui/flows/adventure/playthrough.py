"""A run from its first line to its ending."""

from dataclasses import replace
from functools import partial

from duelkit.campaign.tasks import CONCLUDE, Choice, Task
from duelkit.engine.base.events import Event
from duelkit.engine.base.requests import Option
from duelkit.engine.play.battle import Battle
from duelkit.support.language import tr, trn
from duelkit.ui.flows.adventure import party_menus
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.menu_items import own_art
from duelkit.ui.flows.adventure.questions import question
from duelkit.ui.flows.adventure.travel import Travel
from duelkit.ui.flows.battle import battle_place, fight
from duelkit.ui.shell.screens import Figure, Flow, Item, Screen


class RunFlow:
    """Also the `BattleDriver` of the run's battles, so that every choice in them is saved."""

    def __init__(self, house: RunUiContext) -> None:
        self.house, self.run, self.pack, self.travel = house, house.run, house.pack, Travel(house)

    @property
    def battle(self) -> Battle:
        assert self.run.battle is not None
        return self.run.battle

    def choose(self, option: Option) -> list[Event]:
        happened = self.battle.choose(option)
        self.house.save()
        return happened

    def play(self) -> Flow[None]:
        self.house.save()
        yield from self.house.tell(self.run.notices)
        while (task := self.run.decision) is not None:
            if choice := (yield from self._decide(task)):
                yield from self.house.make(choice)

    def _decide(self, task: Task) -> Flow[Choice | None]:
        if task.kind == "battle":
            return (yield from self._fight())
        if task.kind in ("path", "route"):
            return (yield from self.travel.choose())
        if task.kind == "shop":
            return (yield from party_menus.shop(self.house))
        choice: Choice = yield question(self.house, task)
        return choice

    def _fight(self) -> Flow[Choice]:
        run, encounter = self.run, self.run.encounter

        def extras(here: Screen) -> list[Item]:
            inventory = run.party.inventory
            has_things = inventory.gear or inventory.relics or any(member.gear for member in run.party.team)
            about = (tr("See and change your gear. Costs no turn.") if run.world.gear else tr("See what you carry."),)
            return (
                [Item(tr("Inventory"), partial(party_menus.bag, self.house), detail=about)]
                if has_things and run.world.campaign.extras_in_battle
                else []
            )

        place = battle_place(self.pack, run.setting.backdrop, encounter.tune)
        known = frozenset(run.story.caught if run.world.campaign.book else ())
        yield from fight(
            self.house.session, self.pack, self, run.agents(), place, extras, encounter.opening or None, known
        )
        return CONCLUDE

    def ending(self) -> Screen:
        run, won = self.run, self.run.result == "won"
        figures = self.house.news.line_up(run.setting, "cheer" if won else "faint")
        screen = replace(self.house.news.place(run.setting), tune="", jingle="win" if won else "lose", figures=figures)
        if ending := run.world.story.endings.get(run.ending):
            figures = (Figure(art, 0.5, size=0.95),) if (art := own_art(self.pack, ending)) else figures
            screen = replace(screen, backdrop=ending.backdrop or screen.backdrop, figures=figures)
            screen = replace(screen, tune=ending.tune, jingle="") if ending.tune else screen
            return replace(screen, banner=ending.name, text=run.worded(ending.description))
        if run.result == "stuck":
            text = tr("No way on is open from {place}. That is a mistake in the game.", place=run.encounter.name)
            return replace(screen, banner=tr("The end of the road"), text=text)
        text = trn("{count} win, and level {level}.", "{count} wins, and level {level}.", run.wins, level=run.level)
        banner = tr("Victory!") if won else tr("Defeat") if run.depth is None else tr("The end of the road")
        return replace(screen, banner=banner, text=text)
