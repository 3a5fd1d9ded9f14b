"""Whole runs of Text Fighter, the stops between fights, and what the hero looks like."""

import json
from itertools import product

import pytest
from support import ROOT

import duelkit
from duelkit.agents import decide
from duelkit.campaign.autoplay.decisions import choose_between_battles
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, restore_run
from duelkit.campaign.systems.scouting import foes_ahead
from duelkit.campaign.tasks import Choice, Task
from duelkit.ui.draw.rigs import pose_rig

PACK = duelkit.load("fighter")
WORLD = PACK.world
# A calling is the perk that is chosen first. Each teaches a skill.
SKILLS_BY_CALLING = {"reaver": "cleave", "duelist": "sidestep", "warden": "bash", "alchemist": "firepot"}


def decisions_between_fights(run: Run):
    """Play a run to its end, yielding each decision between fights before it is taken. The hero is kept alive."""
    while run.result is None:
        if run.battle and run.battle.request:
            hero = run.battle.fighters[0]
            hero.hp = hero.max_hp
            run.battle.choose(decide(run.battle, run.agents("greedy")))
        else:
            yield run.decision
            run.choose(choose_between_battles(run))


def play_until_decision(run, kind):
    """Play until a decision of this kind is pending, and return it."""
    return next(decision for decision in decisions_between_fights(run) if decision.kind == kind)


def run_arriving_at(place, level=6):
    """A run whose rested hero, with some gold, has just arrived at a place."""
    run = Run.begin(WORLD, 1, classes=PACK.plugin)
    play_until_decision(run, "path")
    hero = run.party.team[0]
    hero.level = level
    hero.rest()
    run.party.inventory["gold"] = 100
    run.variables["stopped_after"] = run.wins
    run.tasks = [Task("enter", place)]
    run.advance()
    return run


def options_of_kind(decisions, kind):
    """The options that were offered at each decision of one kind."""
    return [decision.options for decision in decisions if decision.kind == kind]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_road_has_forks_stops_and_a_perk_at_every_level(seed):
    run = Run.begin(WORLD, seed)
    decisions = list(decisions_between_fights(run))
    assert run.result == "won"
    assert run.level == 9

    perk_offers = options_of_kind(decisions, "perk")
    assert set(perk_offers[0]) == set(SKILLS_BY_CALLING)
    assert [len(offer) for offer in perk_offers] == [4, 3, 3, 3, 3, 3, 3, 3]

    forks = options_of_kind(decisions, "path")
    assert {len(fork) for fork in forks} == {2}
    places_offered = set().union(*forks)
    assert places_offered >= {"peddler", "smith"}
    assert len(places_offered & set(WORLD.encounters["wayside"].next)) >= 6


def test_the_seed_decides_the_road():
    def forks_of(seed):
        return options_of_kind(decisions_between_fights(Run.begin(WORLD, seed)), "path")

    road = forks_of(seed=1)
    assert forks_of(seed=1) == road
    assert forks_of(seed=2) != road


def test_loot_is_compared_against_a_foe_of_about_your_level():
    run = Run.begin(WORLD, 3)
    levels_above_foe = []
    for decision in decisions_between_fights(run):
        if decision.kind == "gear":
            foe = foes_ahead(run)[0]
            foe_level = foe.level or PACK.units[foe.unit].level
            levels_above_foe.append(run.level - foe_level)
    assert len(levels_above_foe) > 3
    assert max(levels_above_foe) <= 2


@pytest.mark.parametrize(("calling", "skill"), SKILLS_BY_CALLING.items())
def test_each_calling_can_win_and_leans_on_its_skill(calling, skill):
    results = (play_through(Run.begin(WORLD, seed, events=False), f"greedy+{calling}") for seed in range(12))
    first_win = next(result for result in results if result.result == "won")
    assert first_win.choice_counts["use", skill] >= 8


@pytest.mark.parametrize("place", [*WORLD.encounters["wayside"].next, "smith", "campfire"])
def test_every_answer_at_a_stop_leads_back_to_the_road(place):
    answer_count = len(run_arriving_at(place).options())
    assert answer_count >= 2
    for index in range(answer_count):
        run = run_arriving_at(place)
        run.choose(run.options()[index])
        next_fork = play_until_decision(run, "path")
        assert all(WORLD.encounters[encounter_id].team for encounter_id in next_fork.options)


def test_the_locket_opens_a_second_ending():
    run = run_arriving_at("queen", level=9)
    run.party.inventory["greatsword"] = 1
    run.choose(run.options()[0])
    play_until_decision(run, "ask")
    assert run.place_id == "throne"
    assert len(run.options()) == 3
    run.choose(run.options()[2])
    assert run.result == "won"
    assert run.ending == "his_name"
    assert run.variables["knows_name"] == 1


def test_breaking_the_crown_opens_the_endless_road():
    run = run_arriving_at("throne", level=9)
    run.party.inventory["greatsword"] = 1
    run.choose(Choice("equip", "greatsword", 0))
    play_until_decision(run, "ask")
    run.choose(run.options()[0])
    play_until_decision(run, "finale")
    run.choose(Choice("endless"))
    forks = (decision for decision in decisions_between_fights(run) if decision.kind == "path")
    deep_fork = next(fork for fork in forks if run.depth == 3)
    assert deep_fork.options


def test_a_run_saved_on_the_first_release_catches_up_and_reaches_the_end():
    saved = json.loads((ROOT / "tests/released/format_1/home/saves/fighter.json").read_text(encoding="utf-8"))
    del saved["kind"]
    del saved["format"]
    run = restore_run(WORLD, StoredRun.model_validate(saved), PACK.plugin)
    play_until_decision(run, "path")
    assert run.level == 3
    assert run.party.team[0].traits == ()

    list(decisions_between_fights(run))  # plays it to the end
    assert run.result == "won"
    assert run.story.visits["throne"] == 1
    assert any(trait_id in SKILLS_BY_CALLING for trait_id in run.party.team[0].traits)


def test_the_hero_is_drawn_differently_in_every_outfit():
    drawing = (PACK.source.path / "art" / "player.svg").read_bytes()
    weapons = [gear_id for gear_id, gear in WORLD.gear.items() if gear.slot == "weapon"]
    armors = [gear_id for gear_id, gear in WORLD.gear.items() if gear.slot == "armor"]
    outfits = list(product(weapons, [*armors, "none"]))
    assert len(outfits) == 63
    assert len({pose_rig(drawing, "idle0", frozenset(outfit)) for outfit in outfits}) == len(outfits)
