"""A whole game from its title screen. Any pack gets this one; a game with more to it overrides the parts."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, revive, store
from duelkit.campaign.state.story_state import MetaProgress
from duelkit.engine.base.dice import derive_seed
from duelkit.packs import Pack
from duelkit.packs.assets.locales import in_language
from duelkit.storage.files import StorageError
from duelkit.storage.meta_progress import legacy_of, update_legacy
from duelkit.storage.records import Record, add_record, best_runs
from duelkit.storage.replays import Recorder
from duelkit.support.language import tr, trn
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.party_menus import book
from duelkit.ui.flows.adventure.playthrough import RunFlow
from duelkit.ui.flows.battle import lone_battle
from duelkit.ui.flows.saving import SaveManager, storage_name
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.pause import quit_items, scenery, settings_menu
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, MenuAction, Screen, back
from duelkit.ui.shell.session import Leave, QuitGame, Session

_STAR_PLACES = {1: (0.2,), 2: (0.2, 0.8), 3: (0.11, 0.27, 0.8), 4: (0.1, 0.26, 0.74, 0.9)}


def _fate(run: Record, pack: Pack) -> str:
    if ending := pack.world.story.endings.get(run.ending):
        return ending.name
    if not run.ended_at:
        return tr("finished")
    return (
        tr("finished, then fell to {ended_at}", ended_at=run.ended_at)
        if run.finished
        else tr("fell to {ended_at}", ended_at=run.ended_at)
    )


class StandardGame(FlowModel):
    def __init__(self, pack: Pack, seed: int | None = None, session: Session | None = None) -> None:
        super().__init__(session)
        self._seed = seed
        self._games = 0
        self._dress(pack)

    def _dress(self, pack: Pack) -> None:
        self._language = self.session.language
        self.pack = pack = in_language(pack, self._language)
        named = pack.look.stars[:4] or tuple(pack.units)[:2]
        stars = [(name in pack.units and pack.units[name].art) or name for name in named]
        figures = tuple(Figure(art, x, size=0.85) for art, x in zip(stars, _STAR_PLACES[len(stars)], strict=True))
        self.title = Screen(pack=pack, backdrop=pack.look.backdrop, tune="title", title=pack.name, figures=figures)
        self.place = scenery(self.title)

    @property
    def keeps_a_save(self) -> bool:
        return self.pack.world.has_campaign

    def next_seed(self) -> int:
        """The given seed for the first battle or run, and then seeds that follow from it."""
        self._games += 1
        if self._seed is None:
            return secrets.randbelow(10**9)
        return self._seed if self._games == 1 else derive_seed(self._seed, self._games) % 10**9

    def flow(self) -> Flow[None]:
        try:
            yield from self.opening()
            while True:
                if self._language != self.session.language:
                    self._dress(self.pack)
                self.session.log.clear()
                self.session.has_title = False
                door = yield from self.title_menu()
                self.session.has_title = True
                try:
                    yield from door()
                except Leave:
                    continue
        except QuitGame:
            self.session.has_title = False

    def opening(self) -> Flow[None]:
        """Whatever comes once, before the title menu."""
        yield from ()

    def title_menu(self) -> Flow[MenuAction]:
        items = [Item(tr("Continue"), self.continue_run)] if self.has_save else []
        if self.pack.world.has_campaign:
            items += self.run_items()
        items.append(Item(tr("Quick battle"), self.quick_battle))
        if self.pack.world.has_campaign:
            items.append(Item(tr("Best runs"), self.show_records))
        if self.pack.world.campaign.book:
            items.append(Item(self.pack.world.campaign.book, self.show_book))
        menu = Menu((*items, *self.settings_items(), *quit_items(self.session)), "title")
        door: MenuAction = yield replace(self.title, subtitle=self.pack.description, menu=menu)
        return door

    def run_items(self, hero: str = "", leader: str = "") -> list[Item]:
        campaign, start = self.pack.world.campaign, partial(self.new_run, hero=hero, leader=leader)
        together = Item(tr("{name} co-op", name=campaign.name), partial(start, co_op=True))
        return [Item(campaign.name, start), *([together] if campaign.partner else [])]

    def settings_items(self) -> list[Item]:
        return [] if self.session.text_only else [Item(tr("Settings"), lambda: settings_menu(self.session, self.title))]

    def keeper(self) -> SaveManager[Any, Any]:
        """For the game's save."""
        return SaveManager(
            self.session, self.pack, self.place, StoredRun, partial(revive, self.pack.world, classes=self.pack.plugin)
        )

    @property
    def has_save(self) -> bool:
        return self.keeps_a_save and self.keeper().has_save

    def quick_battle(self) -> Flow[None]:
        items = [
            Item(scenario.name, scenario.id, detail=(scenario.description,))
            for scenario in self.pack.scenarios.values()
        ]
        name = items[0].value
        if len(items) > 1:
            name = yield replace(self.place, title=tr("Quick battle"), menu=Menu((*items, back()), "list"))
        if name is not None:
            yield from self.play_battles(self.pack, name)

    def play_battles(self, pack: Pack, scenario: str | None = None) -> Flow[None]:
        """One battle, and then as many more as the player likes."""
        again, menu = True, Menu((Item(tr("Play again"), True), Item(tr("Title screen"))))
        while again:
            battle = pack.battle(scenario, self.next_seed())
            result = yield from lone_battle(self.session, pack, Recorder(battle), battle.roster.scenario.agents)
            again = yield replace(result, seed=None if pack.preferred else battle.seed, menu=menu)

    def new_run(
        self, seed: int | None = None, label: str = "", *, hero: str = "", leader: str = "", co_op: bool = False
    ) -> Flow[None]:
        keeper = self.keeper()
        try:
            legacy = self.legacy()
            if (yield from keeper.make_room()) and (tier := (yield from self._tier(legacy))) is not None:
                seed = self.next_seed() if seed is None else seed
                run = Run.begin(self.pack.world, seed, True, self.pack.plugin, legacy, tier, hero=hero, leader=leader)
                run.label, run.story.co_op = label, co_op
                yield from self._play_run(run, keeper)
        finally:
            keeper.release()

    def legacy(self) -> MetaProgress:
        legacy, fault = legacy_of(storage_name(self.pack))
        if fault:
            self.session.alerts.append((tr("Your unlocks could not all be read. The file has been kept."), fault))
        return legacy

    def unlock(self, change: Callable[[MetaProgress], MetaProgress]) -> None:
        try:
            update_legacy(storage_name(self.pack), change)
        except StorageError as error:
            self.session.alerts.append((tr("Your unlocks could not be saved. You can play on."), str(error)))

    def _tier(self, legacy: MetaProgress) -> Flow[int | None]:
        tiers = list(self.pack.world.story.tiers.values())
        if not legacy.tiers or len(tiers) < 2:
            return 0
        items = [Item(tier.name, index, detail=(tier.description,)) for index, tier in enumerate(tiers)]
        items[legacy.tiers + 1 :] = [
            replace(item, note=tr("Locked"), refusal=tr("Win on {tier} first.", tier=tiers[item.value - 1].name))
            for item in items[legacy.tiers + 1 :]
        ]
        menu = Menu((*items, back()), "list", min(legacy.tiers, len(items) - 1))
        tier: int | None = yield replace(self.place, title=tr("Difficulty"), menu=menu)
        return tier

    def show_book(self) -> Flow[None]:
        legacy = self.legacy()
        yield from book(self.pack, self.place, legacy.seen, legacy.caught)

    def daily_run(self) -> Flow[None]:
        """Everyone who plays today gets the same seed."""
        today = date.today()
        yield from self.new_run(int(today.strftime("%Y%m%d")), f"daily {today.isoformat()}")

    def continue_run(self) -> Flow[None]:
        keeper = self.keeper()
        try:
            if run := (yield from keeper.resume()):
                yield from self._play_run(run, keeper)
        finally:
            keeper.release()

    def _play_run(self, run: Run, keeper: SaveManager[StoredRun, Run]) -> Flow[None]:
        notes: list[str] = []
        legacy = legacy_of(storage_name(self.pack))[0]

        def save() -> None:
            """The rest is stored before the save goes, and before any screen at which the player could quit."""
            nonlocal legacy
            tiers_before = legacy.tiers
            if (earned := run.legacy_after(legacy)) != legacy:
                legacy = earned
                self.unlock(run.legacy_after)
            if run.result in ("won", "lost"):
                notes.extend([self._record(run), *self._earnings(run, legacy, tiers_before)])
            keeper.save(None if run.result else store(run))

        run.world.forget()  # so that a long sitting takes no more memory than one run
        flow = RunFlow(RunUiContext(self.session, self.pack, run, save))
        yield from flow.play()
        # In a browser it offers a link, which a player who is tapping through the lines should not miss.
        menu = Menu((Item(tr("Title screen")),)) if self.session.device.browser else None
        ending = flow.ending()
        if menu and run.ending:  # its words need the whole bar
            yield ending
            ending = replace(ending, text="", jingle="")
        yield replace(ending, detail=" ".join(filter(None, notes)), seed=run.seed, menu=menu)

    def _earnings(self, run: Run, legacy: MetaProgress, tiers_before: int) -> Iterator[str]:
        endings, tiers = run.world.story.endings, list(run.world.story.tiers.values())
        if run.ending and len(endings) > 1:
            found = len(endings.keys() & set(legacy.endings))
            yield tr("Endings found: {found} of {all}.", found=found, all=len(endings))
        if tiers_before < legacy.tiers < len(tiers):
            yield tr("Open now: {tier}.", tier=tiers[legacy.tiers].name)

    def _record(self, run: Run) -> str:
        record = Record(
            wins=run.wins,
            level=run.level,
            finished=run.result == "won" or run.depth is not None,
            ended_at="" if run.result == "won" else run.encounter.name,
            date=date.today().isoformat(),
            seed=run.seed,
            label=run.label,
            ending=run.ending,
        )
        try:
            place = add_record(storage_name(self.pack), record)
        except StorageError as error:
            return tr("The run could not be added to your best runs: {error}", error=error)
        return tr("Number {place} among your best runs.", place=place) if place else ""

    def show_records(self) -> Flow[None]:
        try:
            lines = [
                f"{place}. "
                + trn("{count} win, level {level}", "{count} wins, level {level}", run.wins, level=run.level)
                + f": {_fate(run, self.pack)} ("
                + (run.label or tr("{date}, seed {seed}", date=run.date, seed=run.seed))
                + ")"
                for place, run in enumerate(best_runs(storage_name(self.pack)), start=1)
            ]
        except StorageError as error:
            lines = [tr("{error}. The file has been kept.", error=error)]
        yield replace(self.place, title=tr("Best runs"), page=tuple(lines) or (tr("No run has ended yet."),))


def game_for(pack: Pack, seed: int | None = None, session: Session | None = None) -> StandardGame:
    game: StandardGame = (pack.plugin.game_class() or StandardGame)(pack, seed, session)
    return game
