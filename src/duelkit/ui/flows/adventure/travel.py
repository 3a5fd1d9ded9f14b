"""The menus in which the player chooses where to go: on the road, in a town or on a map."""

from dataclasses import replace
from functools import partial

from duelkit.campaign.state.story_state import FloorMap
from duelkit.campaign.systems import travel
from duelkit.campaign.tasks import SKIP, Choice
from duelkit.support.language import tr
from duelkit.ui.flows.adventure import map_views
from duelkit.ui.flows.adventure.context import RunUiContext
from duelkit.ui.flows.adventure.inventory import inventory_menu
from duelkit.ui.flows.adventure.party_menus import browse_book, browse_deck, team_menu
from duelkit.ui.flows.adventure.place_items import place_item
from duelkit.ui.flows.battle import show_help
from duelkit.ui.shell.pause import pause_menu
from duelkit.ui.shell.screens import Flow, Item, MapView, Menu, Screen, back_item, index_of_value

_SHOW_ROADS = "roads"  # the value of a town's Leave item, when there are roads out to choose from


class TravelMenus:
    """Asks where the party goes next. The same menus let the player look after the party before it sets off."""

    def __init__(self, context: RunUiContext) -> None:
        self._context = context
        self._run = context.run
        self._pack = context.pack
        self._cursor_by_town: dict[str, int] = {}

    def choose_destination(self) -> Flow[Choice | None]:
        """Return where the player chose to go, or None if something done meanwhile has raised another decision."""
        run = self._run
        decision = run.decision
        is_leaving_town = False
        while run.decision is decision:
            is_in_town = bool(travel.open_spots(run))
            if is_in_town and not is_leaving_town:
                items = self._town_items()
                picked = yield self._town_screen(items)
                self._cursor_by_town[run.place.id] = index_of_value(items, picked)
            else:
                picked = yield self._roads_screen(can_stay=is_in_town)

            if isinstance(picked, Choice):
                return picked
            if picked == _SHOW_ROADS:
                is_leaving_town = True
            elif picked is None:
                is_leaving_town = False
            else:
                yield from picked()
        return None

    def _camp_items(self) -> list[Item]:
        """Return the buttons that take the party nowhere, such as Inventory. Their values are `MenuAction`s."""
        context = self._context
        run = self._run
        behind = context.status_screen()
        items = []
        if len(run.party.team) > 1 or run.party.store:
            open_team = partial(team_menu, context)
            items.append(Item(tr("Team"), open_team, detail=(tr("See your team, and choose who leads."),)))
        has_usable_things = run.world.gear or self._pack.rules.items
        inventory_detail = tr("Use items and change gear.") if has_usable_things else tr("See what you carry.")
        items.append(Item(tr("Inventory"), partial(inventory_menu, context), detail=(inventory_detail,)))
        if run.party.decks:
            items.append(Item(tr("Deck"), partial(browse_deck, context), detail=(tr("See your cards."),)))
        if book_title := run.world.campaign.book:
            open_book = partial(browse_book, self._pack, behind, seen=run.story.seen, caught=run.story.caught)
            items.append(Item(book_title, open_book, detail=(tr("What you have seen and caught."),)))
        if help_text := self._pack.text.help:
            items.append(Item(tr("Help"), partial(show_help, behind, help_text), detail=(tr("The rules."),)))
        items.append(Item(tr("Menu"), partial(pause_menu, context.session, behind), detail=(tr("The run is saved."),)))
        return items

    # In a town

    def _town_items(self) -> list[Item]:
        """Return an item for each spot that can be visited, one for leaving if that is possible, and the buttons."""
        run = self._run
        items = []
        for spot_id in travel.open_spots(run):
            item = place_item(self._pack, run, spot_id, Choice("visit", spot_id))
            if item.art == "icon:event":  # in a town, a plain scene is a conversation
                item = replace(item, art="icon:talk")
            items.append(item)
        has_roads_out = bool(run.tasks[0].options)
        if has_roads_out or SKIP in run.travel_options():
            value = _SHOW_ROADS if has_roads_out else SKIP
            items.append(Item(tr("Leave"), value, detail=(tr("Back to the road."),), art="icon:road"))
        return [*items, *self._camp_items()]

    def _town_screen(self, items: list[Item]) -> Screen:
        town = self._run.place
        cursor = min(self._cursor_by_town.get(town.id, 0), len(items) - 1)
        screen = self._context.status_screen(always_show_health_bars=True)
        return replace(screen, title=town.name, menu=Menu(tuple(items), "town", cursor))

    # On the road

    def _roads_screen(self, *, can_stay: bool) -> Screen:
        """Return the menu of the ways on: on a map if every one of them has a position, and otherwise as cards."""
        run = self._run
        decision = run.tasks[0]
        if decision.kind == "route" and run.story.chart:
            return self._generated_map_screen(run.story.chart)
        destinations = decision.options
        buttons = [back_item()] if can_stay else self._camp_items()
        if destinations and all(run.world.places[place_id].position for place_id in destinations):
            return self._world_map_screen(destinations, buttons)

        items = [self._destination_item(place_id) for place_id in destinations]
        if SKIP in run.travel_options():
            items.append(Item(tr("Leave"), SKIP))
        title = tr("Choose your path") if len(destinations) > 1 else tr("Next on the road")
        return self._context.menu_screen(title, [*items, *buttons])

    def _destination_item(self, place_id: str) -> Item:
        return place_item(self._pack, self._run, place_id, Choice("go", place_id))

    def _world_map_screen(self, destinations: tuple[str, ...], buttons: list[Item]) -> Screen:
        """Show the destinations on the map of places, with the cursor on the first that has not been visited."""
        world_map = map_views.world_map(self._run, destinations)
        items = [
            replace(self._destination_item(place_id), landmark_index=world_map.place_ids.index(place_id))
            for place_id in destinations
        ]
        unvisited = (index for index, place_id in enumerate(destinations) if place_id not in self._run.story.visits)
        menu = Menu((*items, *buttons), "map", cursor=next(unvisited, 0))
        return self._map_screen(tr("Where to?"), world_map.view, menu)

    def _generated_map_screen(self, chart: FloorMap) -> Screen:
        """Show a generated map, with an item for each stop that can be reached on the next floor."""
        floor_map = map_views.floor_map(self._run, chart)
        items = [self._stop_item(chart, floor_map, way) for way in self._run.travel_options()]
        place = self._run.world.places[chart.place]
        next_floor = self._run.story.current_floor + 1
        top_floor = chart.stops[-1].floor
        menu = Menu((*items, *self._camp_items()), "map")
        return self._map_screen(f"{place.name} {next_floor}/{top_floor}", floor_map.view, menu, place.map_backdrop)

    def _stop_item(self, chart: FloorMap, floor_map: map_views.FloorMapView, way: Choice) -> Item:
        """Return the item for travelling to a stop, which says what kind of stop it is and what kinds come after it.

        The place itself is named only if it is alone on its floor, or if it is a fight and the campaign has `scouting`.
        """
        landmarks = floor_map.view.landmarks
        landmark_index = floor_map.stop_indexes.index(way.who)
        landmark = landmarks[landmark_index]
        next_names = dict.fromkeys(landmarks[road].name for road in landmark.roads)
        detail = (tr("Then: {stops}", stops=" / ".join(next_names)),) if next_names else ()
        item = Item(landmark.name, way, detail=detail, art=landmark.art, landmark_index=landmark_index)

        place = self._run.world.places[way.what]
        floor = chart.stops[way.who].floor
        is_alone_on_floor = sum(stop.floor == floor for stop in chart.stops) == 1
        if is_alone_on_floor or (place.fight and self._run.world.campaign.scouting):
            return replace(item, label=place.name, detail=(place.description, *detail))
        return item

    def _map_screen(self, title: str, map_view: MapView, menu: Menu, backdrop: str = "") -> Screen:
        """Return a screen with a map, on which the party's first figure marks where it is."""
        return replace(
            self._context.status_screen(always_show_health_bars=True),
            title=title,
            map_view=map_view,
            menu=menu,
            figures=self._context.staging.party_figures(self._run.setting)[:1],
            backdrop=backdrop or self._run.world.campaign.map_backdrop,
        )
