"""A run on screen, from its first line to its ending."""

from dataclasses import replace
from functools import partial

from duelkit.campaign.definitions import Ending
from duelkit.campaign.tasks import CAMP_DECISIONS, CONCLUDE, Choice, Task
from duelkit.engine.base.events import Event
from duelkit.engine.base.requests import Option
from duelkit.engine.play.battle import Battle
from duelkit.support.language import tr, trn
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.decisions import decision_screen
from duelkit.ui.flows.adventure.inventory import inventory_menu
from duelkit.ui.flows.adventure.menu_items import drawn_art
from duelkit.ui.flows.adventure.shop import shop_menu
from duelkit.ui.flows.adventure.travel import TravelMenus
from duelkit.ui.flows.battle import battle_background, play_battle
from duelkit.ui.shell.screens import Figure, Flow, Item, Screen


class RunFlow:
    """Puts each of a run's decisions to the player until the run ends.

    It is also the `BattleDriver` of the run's battles, so that every choice in them is saved.
    """

    def __init__(self, context: RunUiContext) -> None:
        self._context = context
        self._run = context.run
        self._pack = context.pack
        self._travel_menus = TravelMenus(context)

    @property
    def battle(self) -> Battle:
        """The run's current battle. A change of gear in mid-battle replaces it, so callers must not keep it."""
        assert self._run.battle is not None
        return self._run.battle

    def choose(self, option: Option) -> list[Event]:
        """Answer the battle's request, and save the run."""
        new_events = self.battle.choose(option)
        self._context.save()
        return new_events

    def play(self) -> Flow[None]:
        """Play the run from wherever it is until it has a result."""
        self._context.save()
        yield from self._context.show_notices(self._run.notices)
        while (decision := self._run.decision) is not None:
            choice = yield from self._ask(decision)
            if choice is not None:
                yield from self._context.make_choice(choice)

    def _ask(self, decision: Task) -> Flow[Choice | None]:
        """Get the player's answer to a decision. None means that something done meanwhile has raised another."""
        if decision.kind == "battle":
            yield from self._fight()
            return CONCLUDE
        if decision.kind in CAMP_DECISIONS:
            return (yield from self._travel_menus.choose_destination())
        if decision.kind == "shop":
            return (yield from shop_menu(self._context))
        choice: Choice = yield decision_screen(self._context, decision)
        return choice

    def _fight(self) -> Flow[None]:
        """Play the run's current battle to its end."""
        run = self._run
        has_book = bool(run.world.campaign.book)
        yield from play_battle(
            self._context.session,
            self._pack,
            driver=self,
            agents=run.agents(),
            background=battle_background(self._pack, run.setting.backdrop, run.place.tune),
            opening=run.place.opening or None,
            extra_items=self._extra_battle_items,
            caught_units=frozenset(run.story.caught if has_book else ()),
        )

    def _extra_battle_items(self) -> list[Item]:
        """Return the Inventory item, if the campaign allows it in battle and the party has any gear or relics."""
        world = self._run.world
        party = self._run.party
        has_things = party.inventory.gear or party.inventory.relics or any(member.gear for member in party.team)
        if not has_things or not world.campaign.extras_in_battle:
            return []
        detail = tr("See and change your gear. Costs no turn.") if world.gear else tr("See what you carry.")
        return [Item(tr("Inventory"), partial(inventory_menu, self._context), detail=(detail,))]

    def ending_screen(self) -> Screen:
        """Return the last screen of a run that has ended: one of the story's endings, or else the score."""
        run = self._run
        staging = self._context.staging
        has_won = run.result == "won"
        screen = replace(
            staging.background(run.setting),
            figures=staging.party_figures(run.setting, "cheer" if has_won else "faint"),
            tune="",
            jingle="win" if has_won else "lose",
        )
        if ending := run.world.storybook.endings.get(run.ending):
            return self._with_story_ending(screen, ending)
        if run.result == "stuck":
            text = tr("No way on is open from {place}. That is a mistake in the game.", place=run.place.name)
            return replace(screen, banner=tr("The end of the road"), text=text)

        if has_won:
            banner = tr("Victory!")
        elif run.is_endless:  # the player had won, and went on fighting for as long as they could
            banner = tr("The end of the road")
        else:
            banner = tr("Defeat")
        text = trn("{count} win, and level {level}.", "{count} wins, and level {level}.", run.wins, level=run.level)
        return replace(screen, banner=banner, text=text)

    def _with_story_ending(self, screen: Screen, ending: Ending) -> Screen:
        """Give the screen an ending's words, and whichever of a picture, a backdrop and a tune it has."""
        if art := drawn_art(self._pack, ending):
            screen = replace(screen, figures=(Figure(art, x=0.5, size=0.95),))
        if ending.backdrop:
            screen = replace(screen, backdrop=ending.backdrop)
        if ending.tune:
            screen = replace(screen, tune=ending.tune, jingle="")
        return replace(screen, banner=ending.name, text=self._run.display_text(ending.description))
