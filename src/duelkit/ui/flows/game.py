"""A whole game, from its title screen: quick battles, campaign runs, saves and records."""

import secrets
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from duelkit.campaign.run import Run
from duelkit.engine.base.dice import derive_seed
from duelkit.packs import Pack
from duelkit.packs.assets.locales import switch_language
from duelkit.storage.files import StorageError
from duelkit.storage.meta_progress import MetaProgress, load_meta_progress, update_meta_progress
from duelkit.storage.replays import Recorder
from duelkit.storage.saved_runs import open_run
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.party_menus import browse_book
from duelkit.ui.flows.adventure.run_flow import RunFlow
from duelkit.ui.flows.autosave import Autosave, MetaProgressChange
from duelkit.ui.flows.battle import standalone_battle
from duelkit.ui.flows.best_runs import best_runs_page
from duelkit.ui.flows.saving import RunFile, SaveManager, storage_name
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, MenuAction, Screen, back_item, background_of
from duelkit.ui.shell.session import QuitGame, ReturnToTitle, Session
from duelkit.ui.shell.settings_menu import settings_menu

_SEED_LIMIT = 10**9  # short enough for a player to copy
# Where the characters on the title screen stand, by how many there are. The middle is left free for the menu.
_STAR_POSITIONS = {1: (0.2,), 2: (0.2, 0.8), 3: (0.11, 0.27, 0.8), 4: (0.1, 0.26, 0.74, 0.9)}
_MAX_STARS = max(_STAR_POSITIONS)
_DEFAULT_STAR_COUNT = 2
_STAR_SIZE = 0.85


class StandardGame(FlowModel):
    """The game that any pack gets. A game with more to it subclasses this, and overrides parts such as `title_menu`.

    With a `seed`, every battle and run of the session can be repeated.
    """

    def __init__(self, pack: Pack, seed: int | None = None, session: Session | None = None) -> None:
        super().__init__(session)
        self._first_seed = seed
        self._seeds_used = 0
        self._adopt_session_language(pack)

    def _adopt_session_language(self, pack: Pack) -> None:
        """Translate the pack into the session's language, and build the screens that hold its words."""
        self._language = self.session.language
        self.pack = switch_language(pack, self._language)
        self.title_screen = _title_screen(self.pack)
        self.background = background_of(self.title_screen)

    def next_seed(self) -> int:
        """Return the seed for a new battle or run: first the game's own, and then seeds derived from that."""
        self._seeds_used += 1
        if self._first_seed is None:
            return secrets.randbelow(_SEED_LIMIT)
        if self._seeds_used == 1:
            return self._first_seed
        return derive_seed(self._first_seed, self._seeds_used) % _SEED_LIMIT

    # The title screen

    def flow(self) -> Flow[None]:
        """Show the opening, and then keep coming back to the title menu until the game is quit."""
        try:
            yield from self.opening()
            while True:
                yield from self._play_from_title()
        except QuitGame:
            self.session.can_return_to_title = False

    def _play_from_title(self) -> Flow[None]:
        """Show the title menu, and play what is picked there until it ends or the player leaves it."""
        if self._language != self.session.language:
            self._adopt_session_language(self.pack)
        self.session.log.clear()
        self.session.can_return_to_title = False
        action = yield from self.title_menu()
        self.session.can_return_to_title = True
        with suppress(ReturnToTitle):
            yield from action()

    def opening(self) -> Flow[None]:
        """Show whatever comes once, before the title menu. The standard game has nothing."""
        yield from ()

    def title_menu(self) -> Flow[MenuAction]:
        """Show the title screen, and return what the player chose to do."""
        world = self.pack.world
        items = []
        if self.has_save:
            items.append(Item(tr("Continue"), self.continue_run))
        if world.has_campaign:
            items.extend(self.new_run_items())
        items.append(Item(tr("Quick battle"), self.quick_battle))
        if world.has_campaign:
            items.append(Item(tr("Best runs"), self.show_best_runs))
        if world.campaign.book:
            items.append(Item(world.campaign.book, self.show_book))
        items.extend(self.settings_items())
        items.extend(quit_items(self.session))
        action: MenuAction = yield replace(
            self.title_screen, subtitle=self.pack.description, menu=Menu(tuple(items), "title")
        )
        return action

    def new_run_items(self, hero: str = "", leader: str = "") -> list[Item]:
        """Return the menu items that start a run: alone and, if the campaign has a partner, with a second player."""
        campaign = self.pack.world.campaign
        start = partial(self.new_run, hero=hero, leader=leader)
        items = [Item(campaign.name, start)]
        if campaign.partner:
            items.append(Item(tr("{name} co-op", name=campaign.name), partial(start, co_op=True)))
        return items

    def settings_items(self) -> list[Item]:
        """Return the menu item that opens the settings. The terminal has none."""
        if self.session.text_only:
            return []
        return [Item(tr("Settings"), partial(settings_menu, self.session, self.title_screen))]

    def show_best_runs(self) -> Flow[None]:
        """Show the table of best runs."""
        yield replace(self.background, title=tr("Best runs"), page=best_runs_page(self.pack))

    def show_book(self) -> Flow[None]:
        """Show which units the player has seen and caught, over all runs."""
        meta_progress = self.read_meta_progress()
        yield from browse_book(self.pack, self.background, seen=meta_progress.seen, caught=meta_progress.caught)

    # Stored progress

    @property
    def keeps_a_save(self) -> bool:
        """Whether this game has anything to save."""
        return self.pack.world.has_campaign

    @property
    def has_save(self) -> bool:
        """Whether there is a save to continue from."""
        return self.keeps_a_save and self.create_save_manager().has_save

    def create_save_manager(self) -> SaveManager[Any, Any]:
        """Create a manager for the game's save. A game that saves something other than a run overrides this."""
        return SaveManager(self.session, self.pack, self.background, RunFile, self._open_run)

    def _open_run(self, file: RunFile) -> Run:
        return open_run(file.to_json(), self.pack.world, self.pack.plugin)

    def read_meta_progress(self) -> MetaProgress:
        """Read what the player has unlocked in earlier runs, with an alert if the file is damaged."""
        meta_progress, problem = load_meta_progress(storage_name(self.pack))
        if problem:
            self.session.add_alert(tr("Your unlocks could not all be read. The file has been kept."), problem)
        return meta_progress

    def store_unlocks(self, change: MetaProgressChange) -> None:
        """Apply a change to the player's stored unlocks, with an alert if it cannot be written."""
        try:
            update_meta_progress(storage_name(self.pack), change)
        except StorageError as error:
            self.session.add_alert(tr("Your unlocks could not be saved. You can play on."), str(error))

    # Battles outside the campaign

    def quick_battle(self) -> Flow[None]:
        """Play one of the pack's scenarios, letting the player choose if there are several."""
        scenarios = list(self.pack.scenarios.values())
        if len(scenarios) == 1:
            scenario_id = scenarios[0].id
        else:
            items = [Item(scenario.name, scenario.id, detail=(scenario.description,)) for scenario in scenarios]
            scenario_id = yield replace(
                self.background, title=tr("Quick battle"), menu=Menu((*items, back_item()), "list")
            )
        if scenario_id is not None:
            yield from self.play_battles(self.pack, scenario_id)

    def play_battles(self, pack: Pack, scenario: str | None = None) -> Flow[None]:
        """Play a scenario once, and then again for as long as the player likes."""
        menu = Menu((Item(tr("Play again"), True), Item(tr("Title screen"))))
        wants_another = True
        while wants_another:
            battle = pack.battle(scenario, self.next_seed())
            seats = battle.roster.scenario.agents
            result_screen = yield from standalone_battle(self.session, pack, Recorder(battle), seats)
            # A link holds only a seed, so it could not repeat a match between teams that the player put together.
            seed_to_share = None if pack.preferred_scenario else battle.seed
            wants_another = yield replace(result_screen, seed=seed_to_share, menu=menu)

    # Runs of the campaign

    def new_run(
        self, seed: int | None = None, label: str = "", *, hero: str = "", leader: str = "", co_op: bool = False
    ) -> Flow[None]:
        """Start a run and play it to its end, once the player has agreed to give up any saved one.

        `label` stands for the run in the table of best runs. `hero` is the name that the player gave, and `leader` is
        the unit that goes first. With `co_op`, a second person plays the campaign's partner.
        """
        save_manager = self.create_save_manager()
        try:
            meta_progress = self.read_meta_progress()
            may_start = yield from save_manager.prepare_new_game()
            if not may_start:
                return
            tier = yield from self._choose_tier(tiers_won=meta_progress.tiers)
            if tier is None:
                return
            run = Run.begin(
                self.pack.world,
                self.next_seed() if seed is None else seed,
                events=True,
                classes=self.pack.plugin,
                unlocks=meta_progress.variables,
                tier=tier,
                hero=hero,
                leader=leader,
            )
            run.label = label
            run.story.co_op = co_op
            yield from self._play_run(run, save_manager)
        finally:
            save_manager.release()

    def new_daily_run(self) -> Flow[None]:
        """Start a run whose seed is today's date, so that everyone who plays today gets the same one."""
        today = date.today()
        yield from self.new_run(seed=int(today.strftime("%Y%m%d")), label=f"daily {today.isoformat()}")

    def continue_run(self) -> Flow[None]:
        """Play the saved run to its end."""
        save_manager = self.create_save_manager()
        try:
            run = yield from save_manager.resume()
            if run is not None:
                yield from self._play_run(run, save_manager)
        finally:
            save_manager.release()

    def _choose_tier(self, tiers_won: int) -> Flow[int | None]:
        """Ask for the index of a difficulty tier, if more than one is open. Return None if the player goes back."""
        tiers = list(self.pack.world.storybook.tiers.values())
        if tiers_won == 0 or len(tiers) < 2:
            return 0
        hardest_open = min(tiers_won, len(tiers) - 1)
        items = []
        for index, tier in enumerate(tiers):
            item = Item(tier.name, index, detail=(tier.description,))
            if index > hardest_open:
                item = replace(item, note=tr("Locked"), refusal=tr("Win on {tier} first.", tier=tiers[index - 1].name))
            items.append(item)
        menu = Menu((*items, back_item()), "list", cursor=hardest_open)
        chosen: int | None = yield replace(self.background, title=tr("Difficulty"), menu=menu)
        return chosen

    def _play_run(self, run: Run, save_manager: SaveManager[RunFile, Run]) -> Flow[None]:
        """Play a run to its end, saving after every choice, and then show its ending."""
        autosave = Autosave(self.pack, run, save_manager, store_unlocks=self.store_unlocks)
        run.world.clear_caches()  # empties the caches, so that a long session takes no more memory than one run
        run_flow = RunFlow(RunUiContext(self.session, self.pack, run, autosave.save))
        yield from run_flow.play()

        ending = run_flow.ending_screen()
        menu = None
        if self.session.device.is_browser:
            # This screen offers a link to the run. A menu keeps a player who is tapping along from skipping it.
            menu = Menu((Item(tr("Title screen")),))
            if run.ending:  # the ending's own text needs the room that the menu takes, so it is shown first
                yield ending
                ending = replace(ending, text="", jingle="")
        yield replace(ending, detail=" ".join(autosave.closing_notes), seed=run.seed, menu=menu)


def _title_screen(pack: Pack) -> Screen:
    """Build the title screen, without its menu. It shows the pack's stars, or else its first units."""
    stars = pack.look.stars[:_MAX_STARS] or tuple(pack.units)[:_DEFAULT_STAR_COUNT]
    figures = []
    for star, x in zip(stars, _STAR_POSITIONS[len(stars)], strict=True):
        unit = pack.units.get(star)  # a star can also be just the name of a picture
        art = unit.art if unit and unit.art else star
        figures.append(Figure(art, x, size=_STAR_SIZE))
    return Screen(pack=pack, backdrop=pack.look.backdrop, tune="title", title=pack.name, figures=tuple(figures))


def game_for(pack: Pack, seed: int | None = None, session: Session | None = None) -> StandardGame:
    """Create the model that plays a pack: its plugin's own game if it has one, or else the standard game."""
    game_class = pack.plugin.game_class() or StandardGame
    game: StandardGame = game_class(pack, seed, session)
    return game
