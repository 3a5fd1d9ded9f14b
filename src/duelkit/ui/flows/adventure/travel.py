"""Choosing where to go: on the road, in a town or on a map."""

from dataclasses import replace
from functools import partial

from duelkit.campaign.state.story_state import Chart
from duelkit.campaign.systems import travel
from duelkit.campaign.tasks import SKIP, Choice
from duelkit.support.language import tr
from duelkit.ui.flows.adventure import map_views, party_menus
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.menu_items import place_item
from duelkit.ui.flows.battle import help_page
from duelkit.ui.shell.pause import pause_menu
from duelkit.ui.shell.screens import Flow, Item, MapView, Menu, Screen, back

_ROADS = "roads"


class Travel:
    def __init__(self, house: RunUiContext) -> None:
        self.house, self.run, self.pack = house, house.run, house.pack
        self._cursors: dict[str, int] = {}  # by town

    def choose(self) -> Flow[Choice | None]:
        """None if what was done in camp has led to another decision."""
        run, task, is_leaving = self.run, self.run.decision, False
        while run.decision is task:
            is_in_town = bool(travel.open_spots(run))
            screen = self._town() if is_in_town and not is_leaving else self._roads(can_stay=is_in_town)
            picked = yield screen
            if screen.menu and screen.menu.style == "town":
                self._cursors[run.encounter.id] = [item.value for item in screen.menu.items].index(picked)
            if isinstance(picked, Choice):
                return picked
            if picked in (_ROADS, None):
                is_leaving = picked == _ROADS
            else:
                yield from picked()
        return None

    def _doors(self) -> list[Item]:
        house, party, story, text = self.house, self.run.party, self.run.story, self.pack.text
        doors = []
        if len(party.team) > 1 or party.store:
            doors.append(
                Item(tr("Team"), partial(party_menus.team, house), detail=(tr("See your team, and choose who leads."),))
            )
        doors.append(
            Item(
                tr("Inventory"),
                partial(party_menus.bag, house),
                detail=(
                    tr("Use items and change gear.")
                    if self.run.world.gear or self.pack.rules.items
                    else tr("See what you carry."),
                ),
            )
        )
        if party.decks:
            doors.append(Item(tr("Deck"), partial(party_menus.deck, house), detail=(tr("See your cards."),)))
        if name := self.run.world.campaign.book:
            book = partial(party_menus.book, self.pack, house.place(), story.seen, story.caught)
            doors.append(Item(name, book, detail=(tr("What you have seen and caught."),)))
        if text.help:
            doors.append(Item(tr("Help"), partial(help_page, house.place(), text.help), detail=(tr("The rules."),)))
        pause = partial(pause_menu, house.session, house.place())
        return [*doors, Item(tr("Menu"), pause, detail=(tr("The run is saved."),))]

    def _town(self) -> Screen:
        run, place, items = self.run, self.run.encounter, []
        for name in travel.open_spots(run):
            item = place_item(self.pack, run, name, Choice("visit", name))
            items.append(replace(item, art="icon:talk") if item.art == "icon:event" else item)
        if run.tasks[0].options or SKIP in run.ways():
            way = _ROADS if run.tasks[0].options else SKIP
            items.append(Item(tr("Leave"), way, detail=(tr("Back to the road."),), art="icon:road"))
        menu = Menu((*items, *self._doors()), "town")
        menu = replace(menu, cursor=min(self._cursors.get(place.id, 0), len(menu.items) - 1))
        return replace(self.house.place(with_plates=True), title=place.name, menu=menu)

    def _roads(self, can_stay: bool) -> Screen:
        run, task = self.run, self.run.tasks[0]
        if task.kind == "route" and run.story.chart:
            return self._floors(run.story.chart)
        doors = [back()] if can_stay else self._doors()
        items = [place_item(self.pack, run, name, Choice("go", name)) for name in task.options]
        if not all(run.world.encounters[name].position for name in task.options) or not items:
            doors = [Item(tr("Leave"), SKIP), *doors] if SKIP in run.ways() else doors
            return self.house.menu(
                tr("Choose your path") if len(items) > 1 else tr("Next on the road"), "", [*items, *doors]
            )
        atlas, names = map_views.of_places(run, task.options)
        items = [replace(item, stop=names.index(item.value.what)) for item in items]
        screen = self._map(tr("Where to?"), atlas)
        fresh = next((index for index, item in enumerate(items) if item.value.what not in run.story.visits), 0)
        return replace(screen, menu=Menu((*items, *doors), "map", fresh))

    def _floors(self, chart: Chart) -> Screen:
        """A stop shows what kind it is. Who waits there shows on a floor of one, or with `scouting`."""
        run, (atlas, shown), items = self.run, map_views.of_floors(self.run, chart), []
        for way in run.ways():
            landmark, floor = atlas.landmarks[stop := shown.index(way.who)], chart.stops[way.who].floor
            then = dict.fromkeys(atlas.landmarks[index].name for index in landmark.roads)
            detail = (tr("Then: {stops}", stops=" / ".join(then)),) if then else ()
            item = Item(landmark.name, way, detail=detail, art=landmark.art, stop=stop)
            place = run.world.encounters[way.what]
            if sum(other.floor == floor for other in chart.stops) == 1 or (place.team and run.world.campaign.scouting):
                item = replace(item, label=place.name, detail=(place.description, *detail))
            items.append(item)
        place, floors = run.world.encounters[chart.place], chart.stops[-1].floor
        title = f"{place.name} {len(chart.trail) + 1}/{floors}"
        return replace(self._map(title, atlas, place.map_backdrop), menu=Menu((*items, *self._doors()), "map"))

    def _map(self, title: str, atlas: MapView, backdrop: str = "") -> Screen:
        token, backdrop = (
            self.house.news.line_up(self.run.setting)[:1],
            backdrop or self.run.world.campaign.map_backdrop,
        )
        return replace(
            self.house.place(with_plates=True), title=title, map_view=atlas, figures=token, backdrop=backdrop
        )
