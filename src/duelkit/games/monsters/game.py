"""Something Monsters: the Professor, the choice of monster, and the double battle."""

from dataclasses import replace
from functools import partial

from duelkit.agents import HUMAN, seat_agents
from duelkit.packs import Pack
from duelkit.storage.replays import Recorder
from duelkit.support.language import later, tr
from duelkit.support.wording import fill
from duelkit.ui.flows.adventure.menu_items import unit_item
from duelkit.ui.flows.battle import battle_place, fight
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, MenuAction, Screen, TextField, back
from duelkit.ui.shell.session import Session

LONGEST_NAME = 20
NAMELESS = later("Thingy")
REMATCH_AGENT = "search"
_ALONE, _TOGETHER = later("The computer plays your friend."), later("A second person plays your friend.")
_SPEAKERS = {"friend": ("Robin", "friend"), "brash": ("Biff", "rival_brash"), "sly": ("Slink", "rival_sly")}
_PLACES = {"you": 0.14, "friend": 0.33, "rival_brash": 0.67, "rival_sly": 0.86}


class Game(StandardGame):
    def __init__(self, pack: Pack, seed: int | None = None, session: Session | None = None) -> None:
        super().__init__(pack, seed, session)
        self.name = ""
        self._visits = 0
        self._has_won = False  # in case that cannot be stored

    @property
    def _lab(self) -> Screen:
        figures = (
            Figure("flyflyfly", 0.22, size=0.8),
            Figure("professor", 0.5, "talk"),
            Figure("clearic", 0.78, size=0.8),
        )
        return replace(self.title, backdrop="lab", figures=figures, speaker=tr("Professor"))

    def _line(self, key: str) -> str:
        variants = self.pack.tables["lines"][key].variants
        return fill(variants[self._visits % len(variants)], {"name": self.name})

    def title_menu(self) -> Flow[MenuAction]:
        typed = yield replace(self._lab, text=self._line("greeting"), entry=TextField("", LONGEST_NAME))
        self.name = typed or tr(NAMELESS)
        if not typed:
            yield replace(self._lab, text=self._line("no_name"))
        while True:
            starters = [unit_item(self.pack, s.sides[0].team[0].unit or "", s.id) for s in self.pack.scenarios.values()]
            starters = [replace(item, facts=item.facts[:1]) for item in starters]
            doors = [Item(tr("Continue"), self.continue_run)] if self.has_save else []
            doors += [Item(tr("Best runs"), self.show_records)] if self._has_journey else []
            menu = Menu((*starters, *doors, *self.settings_items(), *quit_items(self.session)), "cards")
            scenario = yield replace(self._lab, figures=(), text=self._line("choose"), menu=menu)
            if scenario == self.continue_run:
                return self.continue_run
            if not isinstance(scenario, str):
                yield from scenario()
                continue
            modes = [
                Item(tr("Start"), partial(self._play, scenario, "random"), detail=(tr(_ALONE),)),
                Item(tr("Start co-op"), partial(self._play, scenario, HUMAN), detail=(tr(_TOGETHER),)),
            ]
            if self._has_journey:
                journeys = self.run_items(self.name, self.pack.scenario(scenario).sides[0].team[0].unit or "")
                about = (self.pack.world.campaign.description, tr(_TOGETHER))
                modes += [replace(item, detail=(text,)) for item, text in zip(journeys, about, strict=False)]
            door: MenuAction | None = yield replace(self._lab, text=self._line("send_off"), menu=Menu((*modes, back())))
            if door:
                self._visits += 1
                return door

    @property
    def _has_journey(self) -> bool:
        return self.pack.world.has_campaign and (self._has_won or self.legacy().opened)

    def _scene(self, key: str, poses: tuple[str, str] = ("idle", "idle")) -> Screen:
        speaker, speaking = _SPEAKERS.get(key.split("_")[0], _SPEAKERS["brash"])
        figures = tuple(
            Figure(art, x, "talk" if art == speaking and poses[0] == "idle" else poses[x > 0.5])
            for art, x in _PLACES.items()
        )
        return replace(self.place, figures=figures, speaker=speaker, text=self._line(key))

    def _play(self, scenario: str, friend: str) -> Flow[None]:
        for key in ("friend_before", "brash_before", "sly_before"):
            yield self._scene(key)
        setup = self.pack.scenario(scenario)
        ours, theirs = setup.sides
        ours = ours.replace(name=tr("{name} and Robin", name=self.name), agents=(HUMAN, friend))
        while True:
            battle = self.pack.battle(setup.replace(sides=(ours, theirs)), self.next_seed())
            agents = seat_agents(battle.roster.scenario.agents, battle.seed)
            outcome = yield from fight(self.session, self.pack, Recorder(battle), agents, battle_place(self.pack))
            won = outcome.winner == 0
            opens = won and self.pack.world.has_campaign and not self._has_journey
            if opens:
                self._has_won = True
                self.unlock(lambda legacy: legacy.replace(opened=True))
            poses = ("cheer", "hurt") if won else ("hurt", "cheer")
            first, second = ("brash_lost", "friend_won") if won else ("sly_won", "friend_lost")
            banner, jingle = (tr("Victory!"), "win") if won else (tr("Defeat"), "lose")
            yield replace(self._scene(first, poses), banner=banner, jingle=jingle, tune="")
            if opens:
                news = tr("Open now: {tier}.", tier=self.pack.world.campaign.name)
                yield replace(
                    self._lab, speaker="", banner=news, text=self.pack.world.campaign.description, jingle="level"
                )
            rematch = Item(tr("Rematch"), True, detail=(tr("The rivals stop rolling dice, and think."),))
            menu = Menu((Item(tr("Title screen"), False), rematch))
            if not (yield replace(self._scene(second, poses), banner=banner, menu=menu, tune="", seed=battle.seed)):
                return
            theirs = theirs.replace(agents=(REMATCH_AGENT,) * len(theirs.agents))
            yield self._scene("rematch")
