"""A walk round the Zoo, and its book."""

from dataclasses import replace

from duelkit.games.dash.definitions import Habitat
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.cards import price_text, wallet_text
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.party_menus import browse
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back

MOST_SHOWN = 3  # of a kind


def _animal(profile: Profile, name: str, index: int) -> Item:
    catalogue, animal, count = profile.catalogue, profile.catalogue.animals[name], profile.zoo.animals[name]
    robots = ", ".join(catalogue.pack.units[robot].name for robot in animal.robots)
    zones = ", ".join(catalogue.zones[zone].name for zone in animal.zones)
    where = (
        tr("Inside: {robots}, in {zones}.", robots=robots, zones=zones)
        if zones
        else tr("Inside: {robots}.", robots=robots)
    )
    if not count:
        return Item("?", index, detail=(where,), art="icon:event", crowd=0)
    return Item(animal.name, index, f"x{count}", (animal.description, where), art=name, crowd=min(MOST_SHOWN, count))


def _book(place: Screen, profile: Profile) -> Flow[None]:
    items = [_animal(profile, name, index) for index, name in enumerate(profile.catalogue.animals)]
    status = tr("{found} of {all}", found=sum(item.crowd > 0 for item in items), all=len(items))
    yield from browse(replace(place, title=tr("Zoo book"), status=status, menu=Menu((*items, back()), "cards")))


def _state(profile: Profile, habitat: Habitat) -> str:
    zoo, reward = profile.zoo, profile.catalogue.pack.traits[habitat.trait].description
    if zoo.is_full(habitat.id):
        return tr("It is full! For good: {reward}", reward=reward)
    return tr("Once it is built and full: {reward}", reward=reward)


def visit_zoo(place: Screen, profile: Profile) -> Flow[None]:
    zoo, habitats, cursor, petted, jingle = profile.zoo, list(profile.catalogue.habitats.values()), 0, None, ""
    while True:
        habitat, is_built = habitats[0], habitats[0].id in zoo.habitats
        animals = [_animal(profile, name, index) for index, name in enumerate(zoo.kinds_in(habitat.id))]
        waiting = [
            replace(item, crowd=min(1, item.crowd), note=tr("waiting for a home") * bool(item.crowd))
            for item in animals
        ]
        cost = price_text(profile.catalogue, habitat.price)
        build = Item(tr("Build"), "build", cost, (habitat.description,), profile.shortfall(habitat.price))
        doors = [Item(tr("Walk on"), "next", detail=(habitats[1].name,))] if len(habitats) > 1 else []
        doors += [Item(tr("Zoo book"), "book", detail=(tr("Where each animal is found."),)), back()]
        items = (*animals, *doors) if is_built else (*waiting, build, *doors)
        here = replace(place, backdrop=habitat.backdrop if is_built else habitat.unbuilt, tune=habitat.tune)
        screen = replace(
            here, title=habitat.name, status=wallet_text(profile), text=_state(profile, habitat), jingle=jingle
        )
        values = [item.value for item in items]
        menu = Menu(items, "pen", values.index(cursor) if cursor in values else 0)
        if (
            picked := (yield replace(screen, menu=menu, actor=petted, portrait="heart" * (petted is not None)))
        ) is None:
            return
        cursor, petted, jingle = picked, None, ""
        if picked == "build":
            profile.build(habitat.id)
            jingle = "level"
        elif picked == "next":
            habitats.append(habitats.pop(0))
        elif picked == "book":
            yield from _book(here, profile)
        elif animals[picked].crowd:
            petted = picked
