"""Dash & Duel's menus."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from duelkit.games.dash import collection
from duelkit.games.dash.attempt import Attempt, EndlessRun
from duelkit.games.dash.catalogue import catalogue_of, fan_folder, read_fan_file
from duelkit.games.dash.definitions import Stage, Tile
from duelkit.games.dash.profile import Profile, StoredProfile
from duelkit.games.dash.stage_flow import play_endless, play_stage
from duelkit.language import later, tr, trn
from duelkit.ui.flows.adventure.describing import art_of
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.flows.saving import Keeper
from duelkit.ui.shell.pause import quit_items
from duelkit.ui.shell.screens import Door, Flow, Item, Menu, back

GROUPS = {
    "official": later("Classic moments, relived."),
    "original": later("Side stories that Story leaves out."),
    "fan": later("Tributes to fan games and animations, and stage files of your own."),
    "challenge": later("Very hard. Bring your best cards."),
}
GROUP_NAMES = (later("Official"), later("Original"), later("Fan"), later("Challenge"))
SWIPES = later("Swipe to steer, jump and slide. Tap a card to change the lead.")
KEYS = later("Arrows steer, jump and slide. Enter dashes. 1, 2 and 3 change the lead.")


class Game(StandardGame):
    def title_menu(self) -> Flow[Door]:
        doors: dict[str, Callable[[Profile], Flow[None]]] = {
            tr("Story"): partial(self._choose_stage, "story"),
            tr("Stages"): self._choose_group,
            tr("Units"): partial(collection.browse, self.place),
            tr("Shop"): partial(collection.shop, self.place),
            tr("Endless run"): self._endless,
        }
        items = [Item(label, partial(self._with_profile, door)) for label, door in doors.items()]
        menu = Menu((*items, *self.settings_items(), *quit_items(self.session)), "title")
        picked: Door = yield replace(self.title, subtitle=self.pack.description, menu=menu)
        return picked

    @property
    def keeps_a_save(self) -> bool:
        return True

    def keeper(self) -> Keeper[StoredProfile, Profile]:
        return Keeper(self.session, self.pack, self.place, StoredProfile, partial(Profile, catalogue_of(self.pack)))

    def _with_profile(self, door: Callable[[Profile], Flow[None]]) -> Flow[None]:
        catalogue, keeper = catalogue_of(self.pack), self.keeper()
        try:
            profile = (yield from keeper.resume()) if keeper.has_save else None
            if profile is None and (yield from keeper.make_room(ask_first=True)):
                profile = Profile(catalogue)
            if kept := profile:
                kept.changed = lambda: keeper.save(kept.to_json())
                yield from door(kept)
        finally:
            keeper.release()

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
        detail = (
            (stage.description, tr("Beatable with: {cards}.", cards=", ".join(cards)))
            if cards
            else (stage.description,)
        )
        note = tr("cleared") if stage.id in profile.cleared else ""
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
            menu = Menu((*items, back()), "list", cursor)
            status = collection.wallet_text(profile)
            if (
                picked := (yield replace(self.place, title=tr(group.title()), status=status, text=hint, menu=menu))
            ) is None:
                return
            stage, tiles = picked
            if plan := (yield from self._prepare(profile, stage.name, stage.needs, can_watch=True)):
                way, goods = plan
                watching = way == "watch"
                player = Profile(profile.catalogue) if watching else profile  # a demonstration keeps nothing
                attempt = Attempt(player, profile.team(goods), stage, self.next_seed(), tiles)
                yield from play_stage(self.session, attempt, pilot=watching, by_rows=way == "rows")

    def _prepare(
        self, profile: Profile, title: str, needs: tuple[str, ...], can_watch: bool
    ) -> Flow[tuple[str, tuple[str, ...]] | None]:
        """How to run it (start, rows or watch), and the goods to bring; None to go back."""
        catalogue, brought, cursor = profile.catalogue, set[str](), 0
        while True:
            lead, names = (
                collection.card_item(catalogue, profile.main[0]),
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
            match (yield replace(self.place, title=title, text=collection.missing_types(profile, needs), menu=menu)):
                case name, _:
                    brought ^= {name}
                    cursor = [item.value for item in items].index(name)
                case "team":
                    yield from collection.build_team(self.place, profile, needs)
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
