"""Raising pets in the garden, and filling the Zoo."""

import pytest
from games.dash.common import CATALOGUE, FIRST_STAGE, STARTING_TEAM, game_in_terminal, save_slot
from playing import menu_labels, pick

from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.garden import Pet
from duelkit.games.dash.playthroughs import autoplay_stage
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.team import build_sandbox

SINGLE_FOOD_DIETS = [([food.id] * 3, food.grows_into) for food in CATALOGUE.foods.values()]
EVEN_DIET = (list(CATALOGUE.foods), CATALOGUE.gardening.even_diet)


def game_with(profile):
    """The game at its title screen, with this profile as its save."""
    slot = save_slot()
    slot.write(profile.to_json())
    slot.release()
    return game_in_terminal()


def test_an_egg_is_found_once_and_hatches_by_stages_played():
    profile = Profile(CATALOGUE)
    for _ in range(3):
        autoplay_stage(Attempt(profile, STARTING_TEAM, FIRST_STAGE, 0))
    assert [pet.egg for pet in profile.garden.pets] == ["egg_hills"]
    assert profile.garden.pets_ready_to_grow() == profile.garden.pets

    model = game_with(profile)
    assert "hatches!" in pick(model, "Chao garden", "<b>Bo", "Pet", "Feed", "Fizzberry")
    screen = model.snapshot().screen
    assert menu_labels(model)[0] == "<b>Bo"
    assert screen.text == "<b>Bo gobbles the Fizzberry."
    assert "is full" in screen.menu.items[menu_labels(model).index("Feed")].refusal
    model.close()


@pytest.mark.parametrize(("diet", "adult_form"), [*SINGLE_FOOD_DIETS, EVEN_DIET])
def test_what_a_pet_eats_decides_what_it_grows_into_and_the_team_has_its_passive(diet, adult_form):
    profile = Profile(CATALOGUE)
    garden = profile.garden
    pet = Pet(egg="egg_hills", found_in="first_steps")
    garden.pets.append(pet)
    garden.grow(pet)
    for food_id in diet:
        pet.feed(food_id)
    assert garden.pets_ready_to_grow() == []
    for _ in range(CATALOGUE.gardening.stages_to_grow):
        garden.age_pets()
    assert garden.pets_ready_to_grow() == [pet]

    garden.grow(pet)
    assert pet.form == adult_form
    passive = CATALOGUE.companions[adult_form].trait
    assert all(fighter.stacks(passive) for fighter in build_sandbox(CATALOGUE, profile.team()).fighters)


def test_petting_counts_once_a_stage():
    garden = Profile(CATALOGUE).garden
    pet = Pet(egg="egg_hills", found_in="", form="pipkin", comes_along=True)
    garden.pets.append(pet)
    for _ in range(CATALOGUE.gardening.devotion):
        assert len(garden.bonus_traits) == 1
        pet.stroke()
        pet.stroke()
        garden.age_pets()
    assert garden.bonus_traits[1] == CATALOGUE.gardening.devoted


def test_every_robot_frees_an_animal_and_every_animal_can_be_freed():
    zoo = Profile(CATALOGUE).zoo
    for stage in list(CATALOGUE.stages.values()) * 4:
        zone = CATALOGUE.zones[stage.zone]
        for robot_id in (zone.walker, zone.flyer, *(enemy.unit for enemy in stage.enemies)):
            assert zoo.free_animal(robot_id, zone.id), (robot_id, stage.id)
    assert set(zoo.animal_counts.elements()) == set(CATALOGUE.animals)


def test_each_robot_beaten_on_the_track_or_in_the_duel_adds_one_animal():
    attempt = Attempt(Profile(CATALOGUE), STARTING_TEAM, FIRST_STAGE, 0)
    autoplay_stage(attempt)
    robots_beaten = attempt.stats.robots + len(FIRST_STAGE.enemies)
    assert len(attempt.freed_animals) == robots_beaten
    assert attempt.profile.zoo.animal_counts.total() == robots_beaten


def test_a_full_habitat_gives_its_reward_for_good():
    meadow = CATALOGUE.habitats["meadow"]
    profile = Profile(CATALOGUE)
    profile.zoo.animal_counts.update(profile.zoo.animals_of(meadow.id))
    profile.wallet.update(meadow.price)
    assert profile.team().bonus_traits == ()

    model = game_with(profile)
    pick(model, "Zoo", "Build")
    assert model.snapshot().screen.text.startswith("It is full!")
    pick(model, "Zoo book")
    *animal_items, _back = model.snapshot().screen.menu.items
    assert all("Inside: " in " ".join(item.detail) for item in animal_items)
    model.close()

    reloaded = Profile(CATALOGUE, save_slot().read())
    assert reloaded.team().bonus_traits == (meadow.trait,)
