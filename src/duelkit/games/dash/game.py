"""Dash & Duel from its title screen: opens the player's profile, and leads to each part of the game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from duelkit.engine.base.errors import DuelkitError
from duelkit.games.dash.attempt import Attempt, EndlessRun
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.definitions import StageGroup
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.save import StoredProfile
from duelkit.games.dash.screens.collection import browse_units, visit_shop
from duelkit.games.dash.screens.garden_visit import visit_garden
from duelkit.games.dash.screens.preparation import PlayMode, prepare
from duelkit.games.dash.screens.stage_flow import play_endless, play_stage
from duelkit.games.dash.screens.stage_menus import choose_group, choose_stage
from duelkit.games.dash.screens.zoo_visit import visit_zoo
from duelkit.support.language import tr, trn
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.flows.saving import SaveManager
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuAction, back_item

ProfileFlow = Callable[[Profile], Flow[None]]  # a part of the game that is played with the player's profile


class Game(StandardGame):
    """The whole of Dash & Duel. Its save is the player's `Profile`, which is written after every change."""

    @property
    def keeps_a_save(self) -> bool:
        return True

    def create_save_manager(self) -> SaveManager[StoredProfile, Profile]:
        load_profile = partial(Profile, catalogue_of(self.pack))
        return SaveManager(self.session, self.pack, self.background, StoredProfile, load_profile)

    def title_menu(self) -> Flow[MenuAction]:
        catalogue = catalogue_of(self.pack)
        parts: dict[str, ProfileFlow] = {
            tr("Story"): partial(self._play_group, "story"),
            tr("Stages"): self._browse_groups,
            tr("Units"): partial(browse_units, self.background),
            tr("Shop"): partial(visit_shop, self.background),
        }
        if catalogue.gardening:
            parts[catalogue.gardening.name] = partial(visit_garden, self.background)
        if catalogue.habitats:
            parts[tr("Zoo")] = partial(visit_zoo, self.background)
        parts[tr("Endless run")] = self._play_endless_runs
        items = [Item(label, partial(self._play_with_profile, part)) for label, part in parts.items()]
        menu = Menu((*items, *self.settings_items(), *quit_items(self.session)), "title")
        action: MenuAction = yield replace(self.title_screen, subtitle=self.pack.description, menu=menu)
        return action

    def _play_with_profile(self, part: ProfileFlow) -> Flow[None]:
        """Play a part of the game while holding the save. A duel that was left unfinished is dealt with first."""
        save_manager = self.create_save_manager()
        try:
            profile = yield from self._open_profile(save_manager)
            if profile is None:
                return
            profile.on_change = lambda: save_manager.save(profile.to_json())
            if profile.saved_attempt:
                is_duel_over = yield from self._offer_saved_attempt(profile)
                if not is_duel_over:
                    return  # the red rings that are in the duel must not be spent anywhere else
            yield from part(profile)
        finally:
            save_manager.release()

    def _open_profile(self, save_manager: SaveManager[StoredProfile, Profile]) -> Flow[Profile | None]:
        """The saved profile, or else a new one; None if the save is in the way and the player goes back."""
        if save_manager.has_save:
            saved_profile = yield from save_manager.resume()
            if saved_profile is not None:
                return saved_profile
        may_start_afresh = yield from save_manager.prepare_new_game(ask_first=True)
        return Profile(catalogue_of(self.pack)) if may_start_afresh else None

    def _offer_saved_attempt(self, profile: Profile) -> Flow[bool]:
        """Let the player finish or give up the stage that was left in its duel. Returns False if they go back."""
        menu = Menu((Item(tr("Continue"), value=True), Item(tr("Give up"), value=False), back_item()))
        wants_to_continue = yield replace(self.background, text=tr("You left a stage in its duel."), menu=menu)
        if wants_to_continue is None:
            return False
        if wants_to_continue:
            try:
                attempt = Attempt.resume(profile)
            except DuelkitError as error:
                apology = tr("That duel cannot be taken up, as the game has changed.")
                yield replace(self.background, text=apology, detail=str(error))
            else:
                yield from self._play_with_retries(attempt, PlayMode.NORMAL, shows_intro=False)
                return True
        profile.saved_attempt = None
        profile.on_change()
        return True

    def _browse_groups(self, profile: Profile) -> Flow[None]:
        """Let the player go in and out of the groups of stages other than Story."""
        group: StageGroup | None = None
        while True:
            group = yield from choose_group(self.background, profile, last_chosen=group)
            if group is None:
                return
            yield from self._play_group(group, profile)

    def _play_group(self, group: StageGroup, profile: Profile) -> Flow[None]:
        """Let the player choose and play stages of one group, until they go back."""
        while True:
            choice = yield from choose_stage(self.session, self.background, profile, group)
            if choice is None:
                return
            stage = choice.stage
            preparation = yield from prepare(
                self.session,
                self.background,
                profile,
                title=stage.name,
                needed_types=stage.needs,
                offers_autopilot=True,
            )
            if preparation is None:
                continue
            # A demonstration uses the player's team, but a throwaway profile, so that it keeps nothing.
            earner = Profile(profile.catalogue) if preparation.mode is PlayMode.AUTOPILOT else profile
            attempt = Attempt(earner, profile.team(preparation.goods), stage, self.next_seed(), choice.own_tiles)
            yield from self._play_with_retries(attempt, preparation.mode, shows_intro=True)

    def _play_with_retries(self, attempt: Attempt, mode: PlayMode, *, shows_intro: bool) -> Flow[None]:
        """Play an attempt, and then as many more as the player asks for, with the same goods while they last."""
        profile = attempt.profile
        wants_to_retry = yield from play_stage(self.session, attempt, mode, shows_intro=shows_intro)
        while wants_to_retry:
            goods = tuple(good_id for good_id in attempt.team.goods if profile.goods[good_id])
            attempt = Attempt(profile, profile.team(goods), attempt.stage, self.next_seed(), attempt.own_tiles)
            wants_to_retry = yield from play_stage(self.session, attempt, mode, shows_intro=False)

    def _play_endless_runs(self, profile: Profile) -> Flow[None]:
        """Let the player start one endless run after another, until they go back."""
        while True:
            title = trn(
                "Endless run: your best is {count} metre",
                "Endless run: your best is {count} metres",
                profile.best_distance,
            )
            preparation = yield from prepare(
                self.session, self.background, profile, title=title, offers_autopilot=False
            )
            if preparation is None:
                return
            run = EndlessRun(profile, profile.team(preparation.goods), self.next_seed())
            yield from play_endless(self.session, run, preparation.mode)
