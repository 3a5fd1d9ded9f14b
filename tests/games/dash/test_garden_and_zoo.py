import pytest
from playing import labels, pick

import duelkit
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.garden import Pet
from duelkit.games.dash.playthroughs import play_stage
from duelkit.games.dash.profile import Profile, StoredProfile
from duelkit.games.dash.team import Team, assembled
from duelkit.storage.slots import Slot
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.session import Session

PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)
FIRST = Team(("sonic", "tails", "knuckles"))
FIRST_STAGE = CATALOGUE.stages["first_steps"]


def saved(profile):
    slot = Slot("saves/dash", "save", StoredProfile)
    slot.write(profile.to_json())
    slot.release()
    return game_for(PACK, seed=1, session=Session(text_only=True))


def test_an_egg_is_found_once_and_hatches_by_stages_played():
    profile = Profile(CATALOGUE)
    for _ in range(3):
        play_stage(Attempt(profile, FIRST, FIRST_STAGE, 0))
    assert [pet.egg for pet in profile.garden.ready()] == ["egg_hills"] * len(profile.garden.pets) == ["egg_hills"]
    model = saved(profile)
    assert "hatches!" in pick(model, "Chao garden", "<b>Bo", "Pet", "Feed", "Fizzberry")
    screen = model.snapshot().screen
    assert (labels(model)[0], screen.text) == ("<b>Bo", "<b>Bo gobbles the Fizzberry.")
    assert "is full" in screen.menu.items[2].refusal
    model.close()


@pytest.mark.parametrize("diet", [*([food] * 3 for food in CATALOGUE.foods), list(CATALOGUE.foods)])
def test_what_it_eats_decides_what_it_grows_into_and_the_team_has_its_passive(diet):
    profile = Profile(CATALOGUE)
    garden, pet = profile.garden, Pet(egg="egg_hills", found_in="first_steps")
    garden.pets.append(pet)
    garden.ripen(pet)
    for food in diet:
        garden.feed(pet, food)
    assert garden.ready() == []
    for _ in range(CATALOGUE.gardening.stages_to_grow):
        garden.pass_a_stage()
    garden.ripen(*garden.ready())
    assert pet.form == (CATALOGUE.foods[diet[0]].grows_into if diet[0] == diet[-1] else CATALOGUE.gardening.even_diet)
    assert all(
        f.stacks(CATALOGUE.companions[pet.form].trait) for f in assembled(CATALOGUE, profile.team()).fighters[:3]
    )


def test_petting_counts_once_a_stage():
    garden, pet = Profile(CATALOGUE).garden, Pet(egg="egg_hills", found_in="", form="pipkin", comes_along=True)
    garden.pets.append(pet)
    for _ in range(CATALOGUE.gardening.devotion):
        assert len(garden.boons) == 1
        garden.pet(pet), garden.pet(pet), garden.pass_a_stage()
    assert garden.boons[1] == CATALOGUE.gardening.devoted


def test_every_robot_frees_an_animal_and_every_animal_can_be_freed():
    zoo = Profile(CATALOGUE).zoo
    for stage in list(CATALOGUE.stages.values()) * 4:
        zone = CATALOGUE.zones[stage.zone]
        for robot in (zone.walker, zone.flyer, *(foe.unit for foe in stage.enemies)):
            assert zoo.free(robot, zone.id), (robot, stage.id)
    assert set(+zoo.animals) == set(CATALOGUE.animals)


def test_a_full_habitat_gives_its_reward_for_good():
    profile = Profile(CATALOGUE)
    play_stage(attempt := Attempt(profile, FIRST, FIRST_STAGE, 0))
    assert profile.zoo.animals.total() == len(attempt.freed) == attempt.showing.robots + len(FIRST_STAGE.enemies)
    profile.zoo.animals.update(profile.zoo.kinds_in("meadow"))
    profile.wallet.update(CATALOGUE.habitats["meadow"].price)
    assert profile.team().boons == ()
    pick(model := saved(profile), "Zoo", "Build")
    assert model.snapshot().screen.text.startswith("It is full!")
    pick(model, "Zoo book")
    assert all("Inside: " in " ".join(item.detail) for item in model.snapshot().screen.menu.items[:-1])
    model.close()
    assert Profile(CATALOGUE, Slot("saves/dash", "save", StoredProfile).read()).team().boons == (
        CATALOGUE.habitats["meadow"].trait,
    )
