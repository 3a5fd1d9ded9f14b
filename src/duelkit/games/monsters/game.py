"""Something Monsters from its title screen: the Professor, the choice of monster, and the double battle."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from duelkit.agents import HUMAN, seat_agents
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.packs import Pack
from duelkit.storage.replays import Recorder
from duelkit.support.language import tr, tr_noop
from duelkit.support.wording import fill_blanks
from duelkit.ui.flows.adventure.menu_items import unit_item
from duelkit.ui.flows.battle import battle_background, play_battle
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, MenuAction, Screen, TextField, back_item
from duelkit.ui.shell.session import Session

MAX_NAME_LENGTH = 20
_COMPUTER_FRIEND_AGENT = "random"
_REMATCH_AGENT = "search"
_CO_OP_DESCRIPTION = tr_noop("A second person plays your friend.")
_PLAYER_SIDE = 0


class _Trainer(NamedTuple):
    """One of the four people in the scenes round a battle."""

    name: str
    art: str
    x: float  # where they stand, from 0 to 1
    is_rival: bool


_PLAYER = _Trainer("", "you", x=0.14, is_rival=False)  # who never speaks
_FRIEND = _Trainer("Robin", "friend", x=0.33, is_rival=False)
_BRASH_RIVAL = _Trainer("Biff", "rival_brash", x=0.67, is_rival=True)
_SLY_RIVAL = _Trainer("Slink", "rival_sly", x=0.86, is_rival=True)
_CAST = (_PLAYER, _FRIEND, _BRASH_RIVAL, _SLY_RIVAL)

_LAB_FIGURES = (
    Figure("flyflyfly", 0.22, size=0.8),
    Figure("professor", 0.5, "talk"),
    Figure("clearic", 0.78, size=0.8),
)


class Game(StandardGame):
    """The whole of Something Monsters. Each scenario of its pack is the battle for one choice of starting monster."""

    def __init__(self, pack: Pack, seed: int | None = None, session: Session | None = None) -> None:
        super().__init__(pack, seed, session)
        self._player_name = ""
        self._games_started = 0  # which picks the variant of each line
        self._has_won = False  # opens the Journey for this sitting, even if that could not be stored

    @property
    def _is_journey_open(self) -> bool:
        """Whether the pack has a campaign, and the player has won the battle that opens it."""
        return self.pack.world.has_campaign and (self._has_won or self.read_meta_progress().opened)

    def _line(self, line_id: str) -> str:
        """The present variant of one of the pack's `[lines]`, with the player's name filled in."""
        variants = self.pack.plugin_tables["lines"][line_id].variants
        return fill_blanks(variants[self._games_started % len(variants)], {"name": self._player_name})

    # In the Professor's lab

    def _lab_screen(self, text: str) -> Screen:
        """The Professor saying something, between the two starting monsters."""
        return replace(self.title_screen, backdrop="lab", figures=_LAB_FIGURES, speaker=tr("Professor"), text=text)

    def title_menu(self) -> Flow[MenuAction]:
        """Ask for a name, a monster and a way to play. The Professor forgets the name between games."""
        yield from self._ask_for_name()
        while True:
            picked = yield replace(self._lab_screen(self._line("choose")), figures=(), menu=self._monster_menu())
            if picked == self.continue_run:
                return self.continue_run
            if not isinstance(picked, Scenario):
                yield from picked()  # the records, the settings or quitting; none asks for the name again
                continue
            menu = self._mode_menu(picked)
            action: MenuAction | None = yield replace(self._lab_screen(self._line("send_off")), menu=menu)
            if action is not None:
                self._games_started += 1
                return action

    def _ask_for_name(self) -> Flow[None]:
        """Let the Professor ask for the player's name, and make one up if none is typed."""
        typed = yield replace(self._lab_screen(self._line("greeting")), entry=TextField("", MAX_NAME_LENGTH))
        self._player_name = typed or tr("Thingy")
        if not typed:
            yield self._lab_screen(self._line("no_name"))

    def _monster_menu(self) -> Menu:
        """A card for each starting monster, with its scenario as its value, and then buttons, with flows as theirs."""
        items = []
        for scenario in self.pack.scenarios.values():
            card = unit_item(self.pack, _starter_of(scenario), scenario)
            items.append(replace(card, facts=card.facts[:1]))  # only its health
        if self.has_save:
            items.append(Item(tr("Continue"), self.continue_run))
        if self._is_journey_open:
            items.append(Item(tr("Best runs"), self.show_best_runs))
        return Menu((*items, *self.settings_items(), *quit_items(self.session)), "cards")

    def _mode_menu(self, scenario: Scenario) -> Menu:
        """The ways to play with a starting monster: the battle and, once it is open, the Journey, alone or in co-op."""
        play_alone = partial(self._play_double_battle, scenario, friend_agent=_COMPUTER_FRIEND_AGENT)
        play_together = partial(self._play_double_battle, scenario, friend_agent=HUMAN)
        items = [
            Item(tr("Start"), play_alone, detail=(tr("The computer plays your friend."),)),
            Item(tr("Start co-op"), play_together, detail=(tr(_CO_OP_DESCRIPTION),)),
        ]
        if self._is_journey_open:
            journey_item, *co_op_items = self.new_run_items(self._player_name, _starter_of(scenario))
            items.append(replace(journey_item, detail=(self.pack.world.campaign.description,)))
            items += [replace(item, detail=(tr(_CO_OP_DESCRIPTION),)) for item in co_op_items]
        return Menu((*items, back_item()))

    # The double battle

    def _play_double_battle(self, scenario: Scenario, friend_agent: str) -> Flow[None]:
        """Play the battle with its scenes, and then as many rematches as the player likes, against cleverer rivals."""
        yield self._conversation_screen(_FRIEND, "friend_before")
        yield self._conversation_screen(_BRASH_RIVAL, "brash_before")
        yield self._conversation_screen(_SLY_RIVAL, "sly_before")
        player_side, rival_side = scenario.sides
        side_name = tr("{name} and Robin", name=self._player_name)
        player_side = player_side.replace(name=side_name, agents=(HUMAN, friend_agent))
        while True:
            battle = self.pack.battle(scenario.replace(sides=(player_side, rival_side)), self.next_seed())
            agents = seat_agents(battle.roster.scenario.agents, battle.seed)
            outcome = yield from play_battle(
                self.session, self.pack, Recorder(battle), agents, battle_background(self.pack)
            )
            wants_rematch = yield from self._show_aftermath(has_won=outcome.winner == _PLAYER_SIDE, seed=battle.seed)
            if not wants_rematch:
                return
            rival_side = rival_side.replace(agents=(_REMATCH_AGENT,) * len(rival_side.agents))
            yield self._conversation_screen(_BRASH_RIVAL, "rematch")

    def _show_aftermath(self, *, has_won: bool, seed: int) -> Flow[bool]:
        """Let a rival and then the friend react to the battle, and return whether the player wants a rematch."""
        opens_journey = has_won and self.pack.world.has_campaign and not self._is_journey_open
        if opens_journey:  # before any screen, at which the player could quit
            self._has_won = True
            self.store_unlocks(lambda meta_progress: meta_progress.replace(opened=True))

        if has_won:
            rival_screen = self._aftermath_screen(_BRASH_RIVAL, "brash_lost", has_won=True)
            friend_screen = self._aftermath_screen(_FRIEND, "friend_won", has_won=True)
        else:
            rival_screen = self._aftermath_screen(_SLY_RIVAL, "sly_won", has_won=False)
            friend_screen = self._aftermath_screen(_FRIEND, "friend_lost", has_won=False)
        yield replace(rival_screen, jingle="win" if has_won else "lose")
        if opens_journey:
            campaign = self.pack.world.campaign
            news = tr("Open now: {tier}.", tier=campaign.name)
            yield replace(self._lab_screen(campaign.description), speaker="", banner=news, jingle="level")
        rematch = Item(tr("Rematch"), value=True, detail=(tr("The rivals stop rolling dice, and think."),))
        menu = Menu((Item(tr("Title screen"), value=False), rematch))
        wants_rematch: bool = yield replace(friend_screen, menu=menu, seed=seed)
        return wants_rematch

    def _conversation_screen(self, speaker: _Trainer, line_id: str) -> Screen:
        """The four trainers, with one of them saying a line."""
        figures = tuple(Figure(trainer.art, trainer.x, "talk" if trainer is speaker else "idle") for trainer in _CAST)
        return replace(self.background, figures=figures, speaker=speaker.name, text=self._line(line_id))

    def _aftermath_screen(self, speaker: _Trainer, line_id: str, *, has_won: bool) -> Screen:
        """A line that is said after the battle, under its banner, with the winners cheering and the losers hurt."""
        own_pose = "cheer" if has_won else "hurt"
        rival_pose = "hurt" if has_won else "cheer"
        figures = [Figure(trainer.art, trainer.x, rival_pose if trainer.is_rival else own_pose) for trainer in _CAST]
        banner = tr("Victory!") if has_won else tr("Defeat")
        return replace(self._conversation_screen(speaker, line_id), figures=tuple(figures), banner=banner, tune="")


def _starter_of(scenario: Scenario) -> str:
    """The id of the player's own monster in a scenario. The plugin has checked that there is one."""
    return scenario.sides[_PLAYER_SIDE].team[0].unit or ""
