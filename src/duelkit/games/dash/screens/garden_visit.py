"""A visit to the garden."""

from dataclasses import replace
from itertools import count

from duelkit.games.dash.garden import Garden, Pet
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.cards import price_text, wallet_text
from duelkit.support.language import and_list, tr, trn
from duelkit.support.wording import fill
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, Screen, TextField, back

LONGEST_NAME = 12


def _prospects(garden: Garden, pet: Pet) -> str:
    stages, meals = garden.still_needs(pet)
    if not pet.form:
        return trn("It hatches after {count} more stage.", "It hatches after {count} more stages.", stages)
    if not garden.is_young(pet):
        return ""
    needs = [trn("{count} more stage", "{count} more stages", stages)] if stages else []
    needs += [trn("{count} more meal", "{count} more meals", meals)] if meals else []
    return tr("It grows after {needs}.", needs=and_list(needs))


def _item(garden: Garden, pet: Pet, index: int) -> Item:
    traits = garden.catalogue.pack.traits
    gifts = " ".join(traits[name].description for name in garden.gifts(pet))
    wants = [tr("hungry")] * (not pet.is_fed and garden.is_young(pet)) + [tr("wants a pat")] * (not pet.is_petted)
    note = ", ".join([tr("comes along")] * pet.comes_along + wants) if pet.form else ""
    detail = (" ".join(filter(None, (gifts, _prospects(garden, pet)))),)
    item = Item(garden.name_of(pet), index, note, detail, art=pet.form or pet.egg, emblem="heart" * pet.comes_along)
    return item if pet.form else replace(item, crowd=0, color="#7a5a2a")


def _care(profile: Profile, pet: Pet) -> list[Item]:
    garden, name, rules = profile.garden, profile.garden.name_of(pet), profile.catalogue.gardening
    assert rules is not None
    bond = tr(
        "Petted after {count} of {all} stages, it gives more.", count=min(pet.bond, rules.devotion), all=rules.devotion
    )
    full = tr("{name} is full until after the next stage.", name=name) if pet.is_fed else ""
    leaning = profile.catalogue.companions[garden.leaning(pet)].name
    diet = tr("As it has eaten so far, it would grow into a {form}.", form=leaning) if garden.is_young(pet) else ""
    return [
        Item(tr("Pet"), "pet", name, (bond,)),
        Item(tr("Feed"), "feed", name, (diet or tr("It has grown up, and eats for the joy of it."),), full),
        Item(tr("Name"), "name", name, (tr("Call it something else."),)),
        Item(tr("Bring"), "bring", name, (tr("One companion comes to every stage, and gives the team its passive."),)),
    ]


def _choose_food(place: Screen, profile: Profile) -> Flow[str | None]:
    catalogue, items = profile.catalogue, []
    for name, food in catalogue.foods.items():
        form = catalogue.companions[food.grows_into]
        about = tr("Grows a {form}: {gift}", form=form.name, gift=catalogue.pack.traits[form.trait].description)
        items.append(
            Item(food.name, name, price_text(catalogue, food.price), (about,), profile.shortfall(food.price), art=name)
        )
    food_name: str | None = yield replace(
        place, title=tr("Feed"), status=wallet_text(profile), menu=Menu((*items, back()), "cards")
    )
    return food_name


def _rename(place: Screen, profile: Profile, pet: Pet) -> Flow[None]:
    figure, entry = Figure(pet.form, 0.5), TextField(profile.garden.name_of(pet), LONGEST_NAME)
    pet.name = yield replace(place, figures=(figure,), text=tr("What will you call it?"), entry=entry)
    profile.changed()


def _surprises(place: Screen, profile: Profile) -> Flow[None]:
    garden = profile.garden
    for pet in garden.ready():
        before, name, is_an_egg = pet.form or pet.egg, garden.name_of(pet), not pet.form
        garden.ripen(pet)
        profile.changed()
        form = profile.catalogue.companions[pet.form]
        yield replace(place, figures=(Figure(before, 0.5, other=pet.form),), text=tr("Something is happening..."))
        news = (
            tr("A {form} hatches!", form=form.name)
            if is_an_egg
            else tr("{name} grows into a {form}!", name=name, form=form.name)
        )
        yield replace(
            place, figures=(Figure(pet.form, 0.5, "cheer"),), jingle="level", text=news, detail=form.description
        )
        if is_an_egg:
            yield from _rename(place, profile, pet)


def _pastime(profile: Profile, visits: int) -> str:
    garden = profile.garden
    if not (hatched := [pet for pet in garden.pets if pet.form]):
        return (
            tr("An egg needs a stage or two to hatch.")
            if garden.pets
            else tr("Nobody lives here yet. Look for eggs in stages.")
        )
    pastimes = profile.catalogue.companions[(pet := hatched[visits % len(hatched)]).form].pastimes
    return fill(pastimes[(pet.age + visits // len(hatched)) % len(pastimes)], {"name": garden.name_of(pet)})


def visit_garden(place: Screen, profile: Profile) -> Flow[None]:
    garden, rules = profile.garden, profile.catalogue.gardening
    assert rules is not None
    place, cursor, gift, news = replace(place, backdrop=rules.backdrop, tune=rules.tune), 0, "", ""
    chosen = next((index for index, pet in enumerate(garden.pets) if pet.comes_along), None)
    for visits in count():
        yield from _surprises(place, profile)
        chosen = next((index for index, pet in enumerate(garden.pets) if pet.form), None) if chosen is None else chosen
        items = [_item(garden, pet, index) for index, pet in enumerate(garden.pets)]
        menu = Menu((*items, *([] if chosen is None else _care(profile, garden.pets[chosen])), back()), "pen", cursor)
        screen = replace(place, title=rules.name, status=wallet_text(profile), actor=chosen, portrait=gift, menu=menu)
        if (
            picked := (yield replace(screen, text=news or _pastime(profile, visits), sound="chime" * bool(gift)))
        ) is None:
            return
        cursor, gift, news = [item.value for item in menu.items].index(picked), "", ""
        if isinstance(picked, int):
            chosen, cursor = (picked, len(items)) if garden.pets[picked].form else (chosen, cursor)
            continue
        pet = garden.pets[chosen or 0]
        if picked == "name":
            yield from _rename(place, profile, pet)
        elif picked == "feed" and (food := (yield from _choose_food(place, profile))):
            profile.pay(profile.catalogue.foods[food].price)
            garden.feed(pet, food)
            gift, news = (
                food,
                tr("{name} gobbles the {food}.", name=garden.name_of(pet), food=profile.catalogue.foods[food].name),
            )
        elif picked != "feed":
            (garden.pet if picked == "pet" else garden.bring)(pet)
            line = (
                tr("{name} wriggles with joy.", name=garden.name_of(pet))
                if picked == "pet"
                else tr("{name} will come along.", name=garden.name_of(pet))
            )
            gift, news = "heart", line
        profile.changed()
