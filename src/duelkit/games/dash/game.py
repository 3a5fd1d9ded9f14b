"""Dash & Duel's menus."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from duelkit.engine.base.errors import DuelkitError
from duelkit.games.dash.attempt import Attempt, EndlessRun
from duelkit.games.dash.catalogue import catalogue_of, fan_folder, read_fan_file
from duelkit.games.dash.definitions import Stage, Tile
from duelkit.games.dash.earnings import is_done
from duelkit.games.dash.profile import Profile, StoredProfile
from duelkit.games.dash.screens import builder, collection
from duelkit.games.dash.screens.cards import card_item, price_text, wallet_text
from duelkit.games.dash.screens.garden_visit import visit_garden
from duelkit.games.dash.screens.stage_flow import play_endless, play_stage
from duelkit.games.dash.screens.zoo_visit import visit_zoo
from duelkit.support.language import later, tr, trn
from duelkit.ui.flows.adventure.menu_items import art_of
from duelkit.ui.flows.adventure.party_menus import browse
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.flows.saving import SaveManager
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuAction, back

GROUPS = {
    "official": later("Classic moments, relived."),
    "original": later("Side stories that Story leaves out."),
    "fan": later("Tributes to fan games and animations, and stage files of your own."),
    "challenge": later("Very hard. Bring your best cards."),
}
GROUP_NAMES = (later("Official"), later("Original"), later("Fan"), later("Challenge"))
_MISSIONS = object()
SWIPES = later("Swipe to steer, jump and slide. Tap a card to change the lead.")
KEYS = later(
    "Arrows steer, jump and slide; Up in the air homes in on a robot. Enter dashes. 1, 2 and 3 change the lead."
)


class Game(StandardGame):
    def title_menu(self) -> Flow[MenuAction]:
        doors: dict[str, Callable[[Profile], Flow[None]]] = {
            tr("Story"): partial(self._choose_stage, "story"),
            tr("Stages"): self._choose_group,
            tr("Units"): partial(collection.units, self.place),
            tr("Shop"): partial(collection.shop, self.place),
        }
        if gardening := catalogue_of(self.pack).gardening:
            doors[gardening.name] = partial(visit_garden, self.place)
        if catalogue_of(self.pack).habitats:
            doors[tr("Zoo")] = partial(visit_zoo, self.place)
        doors[tr("Endless run")] = self._endless
        items = [Item(label, partial(self._with_profile, door)) for label, door in doors.items()]
        menu = Menu((*items, *self.settings_items(), *quit_items(self.session)), "title")
        picked: MenuAction = yield replace(self.title, subtitle=self.pack.description, menu=menu)
        return picked

    @property
    def keeps_a_save(self) -> bool:
        return True

    def keeper(self) -> SaveManager[StoredProfile, Profile]:
        return SaveManager(
            self.session, self.pack, self.place, StoredProfile, partial(Profile, catalogue_of(self.pack))
        )

    def _with_profile(self, door: Callable[[Profile], Flow[None]]) -> Flow[None]:
        catalogue, keeper = catalogue_of(self.pack), self.keeper()
        try:
            profile = (yield from keeper.resume()) if keeper.has_save else None
            if profile is None and (yield from keeper.make_room(ask_first=True)):
                profile = Profile(catalogue)
            if kept := profile:
                kept.changed = lambda: keeper.save(kept.to_json())
                if not kept.under_way or (yield from self._take_up(kept)):
                    yield from door(kept)
        finally:
            keeper.release()

    def _take_up(self, profile: Profile) -> Flow[bool]:
        """Whether the duel that was left is now over. Until it is, no red ring that is in it can be spent elsewhere."""
        menu = Menu((Item(tr("Continue"), True), Item(tr("Give up"), False), back()))
        if (goes_on := (yield replace(self.place, text=tr("You left a stage in its duel."), menu=menu))) is None:
            return False
        try:
            attempt = Attempt.resume(profile) if goes_on else None
        except DuelkitError as error:
            attempt = None
            yield replace(
                self.place, text=tr("That duel cannot be taken up, as the game has changed."), detail=str(error)
            )
        if attempt:
            yield from self._play(attempt, "start", is_new=False)
        else:
            profile.under_way = None
            profile.changed()
        return True

    def _play(self, attempt: Attempt, way: str, is_new: bool = True) -> Flow[None]:
        while (yield from play_stage(self.session, attempt, way == "watch", way == "rows", is_new)):
            profile, is_new = attempt.profile, False
            team = profile.team(tuple(good for good in attempt.team.goods if profile.goods[good]))
            attempt = Attempt(profile, team, attempt.stage, self.next_seed(), attempt.tiles)

    def _missions(self, profile: Profile) -> Flow[None]:
        catalogue, items = profile.catalogue, list[Item]()
        for mission in sorted(catalogue.missions.values(), key=partial(is_done, profile)):
            progress = tr("{found} of {all}", found=profile.missions[mission.id] % mission.times, all=mission.times)
            about = (
                mission.description,
                tr("It pays every time.") if mission.repeats else "",
                tr("Only a win in time counts."),
            )
            note, facts = (
                tr("done") if is_done(profile, mission) else progress,
                ((tr("Pays"), price_text(catalogue, mission.pays)),),
            )
            items.append(Item(mission.name, len(items), note, about, facts=facts))
        for rank in catalogue.ranks.values():
            facts = ((tr("Pays"), price_text(catalogue, rank.pays) or tr("nothing")),)
            items.append(
                Item(
                    tr("Rank {name}", name=rank.name), len(items), "", (rank.description,), facts=facts, color="#4b4f8f"
                )
            )
        yield from browse(
            replace(self.place, title=tr("Missions"), status=wallet_text(profile), menu=Menu((*items, back()), "list"))
        )

    def _choose_group(self, profile: Profile) -> Flow[None]:
        cursor = 0
        while True:
            items = [self._group_item(profile, group) for group in GROUPS]
            if not (
                group := (yield replace(self.place, title=tr("Stages"), menu=Menu((*items, back()), "cards", cursor)))
            ):
                return
            cursor = list(GROUPS).index(group)
            yield from self._choose_stage(group, profile)

    def _group_item(self, profile: Profile, group: str) -> Item:
        stages = [stage for stage in profile.catalogue.stages.values() if stage.group == group]
        note = tr("{found} of {all}", found=sum(stage.id in profile.cleared for stage in stages), all=len(stages))
        look = self._stage_item(profile, stages[-1]) if stages else Item("", art="stages")
        return Item(tr(group.title()), group, note, (tr(GROUPS[group]),), art=look.art, backdrop=look.backdrop)

    def _stage_item(self, profile: Profile, stage: Stage, tiles: Mapping[str, Tile] | None = None) -> Item:
        zone, taken = profile.catalogue.zones[stage.zone], len(profile.red_rings_taken.get(stage.id, ()))
        foe = max((self.pack.units[foe.unit or ""] for foe in stage.enemies), key=lambda unit: unit.size)
        facts = [
            (tr("Zone"), zone.name),
            (tr("Needs"), ", ".join(tr(kind.title()) for kind in stage.needs) or tr("nothing")),
        ]
        if stage.turn_limit:
            facts.append((tr("Turn limit"), str(stage.turn_limit)))
        if stage.red_rings:
            facts.append((tr("Red rings found"), tr("{found} of {all}", found=taken, all=stage.red_rings)))
        cards = [profile.catalogue.cards[card].name for card in (*stage.reference, *stage.reference_support)]
        detail: tuple[str, ...] = (
            (stage.description, tr("Beatable with, once upgraded: {cards}.", cards=", ".join(cards)))
            if cards
            else (stage.description,)
        )
        rank = profile.catalogue.ranks.get(profile.ranks.get(stage.id, ""))
        note = tr("Rank {name}", name=rank.name) if rank else tr("cleared") if stage.id in profile.cleared else ""
        if stage.egg and all(pet.found_in != stage.id for pet in profile.garden.pets):
            detail = (*detail, tr("An egg lies on the track."))
        return Item(
            stage.name, (stage, tiles), note, detail, art=art_of(foe), backdrop=zone.backdrop, facts=tuple(facts)
        )

    def _fan_items(self, profile: Profile) -> list[Item]:
        items = []
        for path in sorted(fan_folder().glob("*.[tT][oO][mM][lL]")):
            stages, tiles, problems = read_fan_file(profile.catalogue, path)
            items += [self._stage_item(profile, stage, tiles) for stage in stages]
            if problems:
                lines = tuple(
                    tr("Line {line}: {key}: {message}", line=p.line, key=p.key, message=p.message)
                    if p.key
                    else tr("Line {line}: {message}", line=p.line, message=p.message)
                    for p in problems
                )
                items.append(Item(path.name, path, tr("broken"), lines, refusal=lines[0]))
        return items

    def _choose_stage(self, group: str, profile: Profile) -> Flow[None]:
        while True:
            items, locked = [], False
            for stage in (stage for stage in profile.catalogue.stages.values() if stage.group == group):
                items.append(
                    replace(
                        self._stage_item(profile, stage), refusal=tr("Clear the stage before it.") if locked else ""
                    )
                )
                locked = group == "story" and stage.id not in profile.cleared
            items += self._fan_items(profile) if group == "fan" else []
            cursor = next((index for index, item in enumerate(items) if not item.note), 0)
            hint = (
                tr("Stage files go in {fan_folder}", fan_folder=fan_folder())
                if group == "fan" and not self.session.device.browser
                else ""
            )
            missions = [Item(tr("Missions"), _MISSIONS, detail=(tr("And what each rank takes."),))]
            menu = Menu(
                (*items, *(missions if profile.catalogue.missions else []), back()),
                "list",
                cursor if cursor < len(items) else 0,
            )
            status = wallet_text(profile)
            if (
                picked := (yield replace(self.place, title=tr(group.title()), status=status, text=hint, menu=menu))
            ) is None:
                return
            if picked is _MISSIONS:
                yield from self._missions(profile)
                continue
            stage, tiles = picked
            if plan := (yield from self._prepare(profile, stage.name, stage.needs, can_watch=True)):
                way, goods = plan
                watching = way == "watch"
                player = Profile(profile.catalogue) if watching else profile  # a demonstration keeps nothing
                yield from self._play(Attempt(player, profile.team(goods), stage, self.next_seed(), tiles), way)

    def _prepare(
        self, profile: Profile, title: str, needs: tuple[str, ...], can_watch: bool
    ) -> Flow[tuple[str, tuple[str, ...]] | None]:
        """How to run it (start, rows or watch), and the goods to bring; None to go back."""
        catalogue, brought, cursor = profile.catalogue, set[str](), 0
        while True:
            lead, names = (
                card_item(profile, profile.main[0]),
                [catalogue.cards[c].name for c in profile.main],
            )
            controls = "" if self.session.text_only else tr(SWIPES if self.session.device.touch else KEYS)
            items = [Item(tr("Start"), "start", detail=(controls,), art=lead.art)]
            items.append(Item(tr("Team"), "team", ", ".join(names), (tr("Change either grid."),), art=lead.art))
            for name in +profile.goods:
                good, note = catalogue.goods[name], tr("bring") if name in brought else tr("leave")
                items.append(
                    Item(
                        f"{good.name} x{profile.goods[name]}",
                        name,
                        note,
                        (good.description,),
                        art=name,
                        adjustable=True,
                    )
                )
            if self.session.device.browser:
                about = tr("The same chase with no clock, in words: it needs no reflexes and no sight.")
                items.append(Item(tr("Start, a row at a time"), "rows", detail=(about,), art=lead.art))
            if can_watch:
                items.append(
                    Item(tr("Watch the autopilot"), "watch", detail=(tr("It earns you nothing."),), art=lead.art)
                )
            menu = Menu((*items, back()), "list", cursor)
            match (yield replace(self.place, title=title, text=builder.missing_types(profile, needs), menu=menu)):
                case name, _:
                    brought ^= {name}
                    cursor = [item.value for item in items].index(name)
                case "team":
                    yield from builder.build_team(self.place, profile, needs)
                case None:
                    return None
                case answer:
                    return answer, () if answer == "watch" else tuple(sorted(brought))

    def _endless(self, profile: Profile) -> Flow[None]:
        def title() -> str:
            return trn(
                "Endless run: your best is {count} metre",
                "Endless run: your best is {count} metres",
                profile.best_distance,
            )

        while plan := (yield from self._prepare(profile, title(), (), can_watch=False)):
            run = EndlessRun(profile, profile.team(plan[1]), self.next_seed())
            yield from play_endless(self.session, run, by_rows=plan[0] == "rows")
