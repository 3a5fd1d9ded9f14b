"""The Zoo's screens: a walk round its habitats, and the book that says where each animal is found."""

from collections import deque
from dataclasses import replace
from enum import Enum, auto

from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Animal, Habitat
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.common import HEART_ART, money_text, wallet_text
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.party_menus import browse
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back_item

_MAX_SHOWN_OF_A_KIND = 3
_UNKNOWN_ANIMAL_ART = "icon:event"


class _Button(Enum):
    """The items of a habitat's menu that are not animals."""

    BUILD = auto()
    WALK_ON = auto()
    BOOK = auto()


def visit_zoo(base_screen: Screen, profile: Profile) -> Flow[None]:
    """Show one habitat at a time, until the player goes back. Picking an animal pets it."""
    habitats = deque(profile.catalogue.habitats.values())  # the one on show comes first
    picked: int | _Button | None = None
    petted_index = None
    while True:
        habitat = habitats[0]
        next_habitat = habitats[1] if len(habitats) > 1 else None
        scene = _habitat_scene(base_screen, profile, habitat)
        menu = _habitat_menu(profile, habitat, next_habitat, last_picked=picked)
        picked = yield replace(
            scene,
            title=habitat.name,
            status=wallet_text(profile),
            text=_reward_text(profile, habitat),
            jingle="level" if picked is _Button.BUILD else "",
            menu=menu,
            actor=petted_index,
            portrait="" if petted_index is None else HEART_ART,
        )
        petted_index = None
        match picked:
            case None:
                return
            case _Button.BUILD:
                profile.build_habitat(habitat.id)
            case _Button.WALK_ON:
                habitats.rotate(-1)
            case _Button.BOOK:
                yield from _show_book(scene, profile)
            case int(index) if menu.items[index].wanderer_count > 0:
                petted_index = index


def _habitat_scene(base_screen: Screen, profile: Profile, habitat: Habitat) -> Screen:
    """A screen with a habitat's tune, and its backdrop as it is before or after it is built."""
    is_built = habitat.id in profile.zoo.built_habitats
    return replace(base_screen, backdrop=habitat.backdrop if is_built else habitat.unbuilt, tune=habitat.tune)


def _habitat_menu(profile: Profile, habitat: Habitat, next_habitat: Habitat | None, last_picked: object) -> Menu:
    """A habitat's animals and then its buttons, with the cursor on what was last picked if that is still there."""
    animal_ids = profile.zoo.animals_of(habitat.id)
    items = [_animal_item(profile, animal_id, index) for index, animal_id in enumerate(animal_ids)]
    if habitat.id not in profile.zoo.built_habitats:
        items = [_as_waiting(item) for item in items]
        items.append(_build_item(profile, habitat))
    if next_habitat:
        items.append(Item(tr("Walk on"), _Button.WALK_ON, detail=(next_habitat.name,)))
    items.append(Item(tr("Zoo book"), _Button.BOOK, detail=(tr("Where each animal is found."),)))
    cursor = next((index for index, item in enumerate(items) if item.value == last_picked), 0)
    return Menu((*items, back_item()), "pen", cursor)


def _animal_item(profile: Profile, animal_id: str, index: int) -> Item:
    """A kind of animal, with this index as its value. Until one is freed, all that it shows is where to look."""
    animal = profile.catalogue.animals[animal_id]
    count = profile.zoo.animal_counts[animal_id]
    where = _where_found_text(profile.catalogue, animal)
    if not count:
        return Item("?", index, detail=(where,), art=_UNKNOWN_ANIMAL_ART, wanderer_count=0)
    return Item(
        animal.name,
        index,
        note=f"x{count}",
        detail=(animal.description, where),
        art=animal_id,
        wanderer_count=min(_MAX_SHOWN_OF_A_KIND, count),
    )


def _as_waiting(animal_item: Item) -> Item:
    """An animal as it is shown before its habitat is built: just one of its kind, if any has been freed."""
    if animal_item.wanderer_count == 0:
        return animal_item
    return replace(animal_item, wanderer_count=1, note=tr("waiting for a home"))


def _build_item(profile: Profile, habitat: Habitat) -> Item:
    """The offer to build a habitat, which is refused if the player cannot pay."""
    return Item(
        tr("Build"),
        _Button.BUILD,
        note=money_text(profile.catalogue, habitat.price),
        detail=(habitat.description,),
        refusal=profile.payment_refusal(habitat.price),
    )


def _where_found_text(catalogue: Catalogue, animal: Animal) -> str:
    """A sentence on which robots hold an animal, and in which zones."""
    robots = ", ".join(catalogue.pack.units[robot_id].name for robot_id in animal.robots)
    if not animal.zones:
        return tr("Inside: {robots}.", robots=robots)
    zones = ", ".join(catalogue.zones[zone_id].name for zone_id in animal.zones)
    return tr("Inside: {robots}, in {zones}.", robots=robots, zones=zones)


def _reward_text(profile: Profile, habitat: Habitat) -> str:
    """A sentence on what a habitat gives the team, or will give once it is full."""
    reward = profile.catalogue.pack.traits[habitat.trait].description
    if profile.zoo.is_full(habitat.id):
        return tr("It is full! For good: {reward}", reward=reward)
    return tr("Once it is built and full: {reward}", reward=reward)


def _show_book(base_screen: Screen, profile: Profile) -> Flow[None]:
    """Show every kind of animal, and how many kinds have been found."""
    animal_ids = list(profile.catalogue.animals)
    items = [_animal_item(profile, animal_id, index) for index, animal_id in enumerate(animal_ids)]
    found = [animal_id for animal_id in animal_ids if profile.zoo.animal_counts[animal_id]]
    status = tr("{found} of {all}", found=len(found), all=len(animal_ids))
    yield from browse(
        replace(base_screen, title=tr("Zoo book"), status=status, menu=Menu((*items, back_item()), "cards"))
    )
