"""The garden's screens, where the player watches pets hatch and grow, and pets, feeds and names them."""

from dataclasses import replace
from enum import Enum, auto
from itertools import count

from duelkit.games.dash.definitions import Food
from duelkit.games.dash.garden import Garden, Pet
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.common import HEART_ART, money_text, wallet_text
from duelkit.support.language import join_with_and, tr, trn
from duelkit.support.wording import fill_blanks
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, Screen, TextField, back_item, index_of_value

MAX_NAME_LENGTH = 12
_EGG_COLOR = "#7a5a2a"
_CENTRE = 0.5  # of the screen, for a figure


class _Care(Enum):
    """What the player can do with the selected pet."""

    STROKE = auto()
    FEED = auto()
    NAME = auto()
    BRING = auto()


def visit_garden(base_screen: Screen, profile: Profile) -> Flow[None]:
    """Show the garden until the player goes back."""
    yield from _GardenVisit(base_screen, profile).run()


class _GardenVisit:
    """One visit to the garden. Its menu has an item for each pet, and then the ways to care for the selected one."""

    def __init__(self, base_screen: Screen, profile: Profile) -> None:
        gardening = profile.catalogue.gardening
        assert gardening is not None
        self._gardening = gardening
        self._profile = profile
        self._catalogue = profile.catalogue
        self._garden = profile.garden
        self._base_screen = replace(base_screen, backdrop=gardening.backdrop, tune=gardening.tune)
        self._cursor = 0
        self._selected = next((index for index, pet in enumerate(self._garden.pets) if pet.comes_along), None)
        # The selected pet's reaction to what was just done: a picture above it, and a line of text.
        self._reaction_art = ""
        self._reaction_text = ""

    def run(self) -> Flow[None]:
        """Show the menu and act on the answer, over and over. Whatever is ready to hatch or grow does so first."""
        pets = self._garden.pets
        for times_shown in count():
            for pet in self._garden.pets_ready_to_grow():
                yield from self._show_growth(pet)
            if self._selected is None:
                self._selected = next((index for index, pet in enumerate(pets) if pet.has_hatched), None)

            menu = self._menu()
            picked: int | _Care | None = yield self._screen(menu, times_shown)
            if picked is None:
                return
            self._cursor = index_of_value(menu.items, picked)
            self._react(art="", text="")
            if isinstance(picked, _Care):
                assert self._selected is not None
                yield from self._care_for(pets[self._selected], picked)
            elif pets[picked].has_hatched:
                self._selected = picked
                self._cursor = index_of_value(menu.items, _Care.STROKE)

    def _menu(self) -> Menu:
        """The pets, each with its index as its value, and then any ways to care for the selected one."""
        pets = self._garden.pets
        items = [_pet_item(self._garden, pet, index) for index, pet in enumerate(pets)]
        if self._selected is not None:
            items += self._care_items(pets[self._selected])
        return Menu((*items, back_item()), "pen", self._cursor)

    def _screen(self, menu: Menu, times_shown: int) -> Screen:
        """The garden with this menu, showing the selected pet's reaction or else a line about some pet."""
        return replace(
            self._base_screen,
            title=self._gardening.name,
            status=wallet_text(self._profile),
            actor=self._selected,
            portrait=self._reaction_art,
            sound="chime" if self._reaction_art else "",
            text=self._reaction_text or _idle_text(self._garden, times_shown),
            menu=menu,
        )

    def _care_items(self, pet: Pet) -> list[Item]:
        """An item for each way to care for a pet, with a `_Care` as its value."""
        name = self._garden.name_of(pet)
        devotion = self._gardening.devotion
        bond = tr("Petted after {count} of {all} stages, it gives more.", count=min(pet.bond, devotion), all=devotion)
        if self._garden.is_young(pet):
            adult_form = self._catalogue.companions[self._garden.adult_form(pet)]
            diet = tr("As it has eaten so far, it would grow into a {form}.", form=adult_form.name)
        else:
            diet = tr("It has grown up, and eats for the joy of it.")
        feeding_refusal = tr("{name} is full until after the next stage.", name=name) if pet.is_fed else ""
        bringing = tr("One companion comes to every stage, and gives the team its passive.")
        return [
            Item(tr("Pet"), _Care.STROKE, note=name, detail=(bond,)),
            Item(tr("Feed"), _Care.FEED, note=name, detail=(diet,), refusal=feeding_refusal),
            Item(tr("Name"), _Care.NAME, note=name, detail=(tr("Call it something else."),)),
            Item(tr("Bring"), _Care.BRING, note=name, detail=(bringing,)),
        ]

    def _react(self, *, art: str, text: str) -> None:
        """Set the picture and the line with which the selected pet reacts on the next screen."""
        self._reaction_art = art
        self._reaction_text = text

    def _care_for(self, pet: Pet, care: _Care) -> Flow[None]:
        """Do what the player picked, and save."""
        name = self._garden.name_of(pet)
        match care:
            case _Care.STROKE:
                pet.stroke()
                self._react(art=HEART_ART, text=tr("{name} wriggles with joy.", name=name))
            case _Care.FEED:
                yield from self._feed(pet)
            case _Care.NAME:
                yield from self._ask_for_name(pet)
            case _Care.BRING:
                self._garden.bring_along(pet)
                self._react(art=HEART_ART, text=tr("{name} will come along.", name=name))
        self._profile.on_change()

    def _feed(self, pet: Pet) -> Flow[None]:
        """Offer the foods, and buy and serve the one that is picked."""
        items = [self._food_item(food) for food in self._catalogue.foods.values()]
        menu = Menu((*items, back_item()), "cards")
        status = wallet_text(self._profile)
        food: Food | None = yield replace(self._base_screen, title=tr("Feed"), status=status, menu=menu)
        if food is None:
            return
        self._profile.pay(food.price)
        pet.feed(food.id)
        self._react(art=food.id, text=tr("{name} gobbles the {food}.", name=self._garden.name_of(pet), food=food.name))

    def _food_item(self, food: Food) -> Item:
        """A food with its price and what it grows a pet into. Its value is the `Food`."""
        form = self._catalogue.companions[food.grows_into]
        passive = self._catalogue.pack.traits[form.trait]
        return Item(
            food.name,
            food,
            note=money_text(self._catalogue, food.price),
            detail=(tr("Grows a {form}: {gift}", form=form.name, gift=passive.description),),
            refusal=self._profile.payment_refusal(food.price),
            art=food.id,
        )

    def _ask_for_name(self, pet: Pet) -> Flow[None]:
        """Let the player type a name for a pet, and save it."""
        figure = Figure(pet.art, _CENTRE)
        entry = TextField(self._garden.name_of(pet), MAX_NAME_LENGTH)
        pet.name = yield replace(self._base_screen, figures=(figure,), text=tr("What will you call it?"), entry=entry)
        self._profile.on_change()

    def _show_growth(self, pet: Pet) -> Flow[None]:
        """Hatch an egg or grow a pet up, and show it. The change is saved first, in case the player quits midway."""
        was_an_egg = not pet.has_hatched
        old_art = pet.art
        old_name = self._garden.name_of(pet)
        self._garden.grow(pet)
        self._profile.on_change()

        changing = Figure(old_art, _CENTRE, changing_into=pet.art)
        yield replace(self._base_screen, figures=(changing,), text=tr("Something is happening..."))
        form = self._catalogue.companions[pet.form]
        if was_an_egg:
            news = tr("A {form} hatches!", form=form.name)
        else:
            news = tr("{name} grows into a {form}!", name=old_name, form=form.name)
        cheering = Figure(pet.art, _CENTRE, "cheer")
        yield replace(self._base_screen, figures=(cheering,), jingle="level", text=news, detail=form.description)
        if was_an_egg:
            yield from self._ask_for_name(pet)


def _pet_item(garden: Garden, pet: Pet, index: int) -> Item:
    """A pet as the pen shows it, with its index as its value. An egg stays put, and the others wander."""
    traits = garden.catalogue.pack.traits
    sentences = [traits[trait_id].description for trait_id in garden.traits_given_by(pet)]
    sentences.append(_growth_text(garden, pet))
    item = Item(
        garden.name_of(pet),
        index,
        detail=(" ".join(sentence for sentence in sentences if sentence),),
        art=pet.art,
        emblem=HEART_ART if pet.comes_along else "",
    )
    if not pet.has_hatched:
        return replace(item, wanderer_count=0, color=_EGG_COLOR)
    return replace(item, note=_status_note(garden, pet))


def _status_note(garden: Garden, pet: Pet) -> str:
    """Whether a hatched pet comes along, and what it wants."""
    notes = []
    if pet.comes_along:
        notes.append(tr("comes along"))
    if garden.is_young(pet) and not pet.is_fed:
        notes.append(tr("hungry"))
    if not pet.is_petted:
        notes.append(tr("wants a pat"))
    return ", ".join(notes)


def _growth_text(garden: Garden, pet: Pet) -> str:
    """A sentence on what a pet needs in order to hatch or to grow; empty for one that has grown up."""
    needs = garden.growth_needs(pet)
    if not pet.has_hatched:
        return trn("It hatches after {count} more stage.", "It hatches after {count} more stages.", needs.stages)
    if not garden.is_young(pet):
        return ""
    phrases = []
    if needs.stages:
        phrases.append(trn("{count} more stage", "{count} more stages", needs.stages))
    if needs.meals:
        phrases.append(trn("{count} more meal", "{count} more meals", needs.meals))
    return tr("It grows after {needs}.", needs=join_with_and(phrases))


def _idle_text(garden: Garden, times_shown: int) -> str:
    """A line on what some pet is doing. The pets take turns, and each goes through its pastimes in order."""
    if not garden.pets:
        return tr("Nobody lives here yet. Look for eggs in stages.")
    hatched = [pet for pet in garden.pets if pet.has_hatched]
    if not hatched:
        return tr("An egg needs a stage or two to hatch.")
    earlier_turns, whose_turn = divmod(times_shown, len(hatched))
    pet = hatched[whose_turn]
    pastimes = garden.catalogue.companions[pet.form].pastimes
    pastime = pastimes[(pet.age + earlier_turns) % len(pastimes)]  # its age makes each visit start differently
    return fill_blanks(pastime, {"name": garden.name_of(pet)})
