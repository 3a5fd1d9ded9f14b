"""Whole runs, the stops between fights, and what the hero looks like."""

import json
from itertools import product

import pytest
from support import ROOT

import duelkit
from duelkit.agents import decide
from duelkit.campaign.autoplay.decisions import choose_between_battles
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.autoplay.routing import foes_ahead
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, revive
from duelkit.campaign.tasks import Choice, Task
from duelkit.ui.draw.rigs import posed

PACK = duelkit.load("fighter")
WORLD = PACK.world
CALLINGS = {"reaver": "cleave", "duelist": "sidestep", "warden": "bash", "alchemist": "firepot"}


def decisions(run):
    """Each decision between fights, before the autopilot takes it. The hero is kept alive."""
    while run.result is None:
        if run.battle and run.battle.request:
            run.battle.fighters[0].hp = run.battle.fighters[0].max_hp
            run.battle.choose(decide(run.battle, run.agents("greedy")))
        else:
            yield run.decision
            run.choose(choose_between_battles(run))


def until(run, kind):
    return next(decision for decision in decisions(run) if decision.kind == kind)


def arriving_at(place, level=6):
    run = Run.begin(WORLD, 1, classes=PACK.plugin)
    until(run, "path")
    run.party.team[0].level = level
    run.party.team[0].rest()
    run.party.inventory["gold"] = 100
    run.variables["stopped_after"] = run.wins
    run.tasks = [Task("enter", place)]
    run.advance()
    return run


def test_a_seed_shuffles_a_road_with_a_perk_at_every_level():
    roads = []
    for seed in (1, 1, 2):
        run = Run.begin(WORLD, seed)
        asked = list(decisions(run))
        perks = [decision.options for decision in asked if decision.kind == "perk"]
        assert (run.result, run.level, set(perks[0])) == ("won", 9, set(CALLINGS))
        assert [len(options) for options in perks] == [4, 3, 3, 3, 3, 3, 3, 3]
        forks = [decision.options for decision in asked if decision.kind == "path"]
        assert {len(fork) for fork in forks} == {2}
        met = {place for fork in forks for place in fork}
        assert met >= {"peddler", "smith"} and len(met & set(WORLD.encounters["wayside"].next)) >= 6
        roads.append(forks)
    assert roads[0] == roads[1] != roads[2]


def test_loot_is_compared_against_a_foe_of_about_your_level():
    run = Run.begin(WORLD, 3)
    foes = (foes_ahead(run)[0] for task in decisions(run) if task.kind == "gear")
    gaps = [run.level - (foe.level or PACK.units[foe.unit].level) for foe in foes]
    assert len(gaps) > 3 and max(gaps) <= 2


@pytest.mark.parametrize("calling", CALLINGS)
def test_each_calling_can_win_and_leans_on_its_skill(calling):
    journeys = (play_through(Run.begin(WORLD, seed, events=False), f"greedy+{calling}") for seed in range(12))
    won = next(journey for journey in journeys if journey.result == "won")
    assert won.deeds["use", CALLINGS[calling]] >= 8


@pytest.mark.parametrize("place", [*WORLD.encounters["wayside"].next, "smith", "campfire"])
def test_every_answer_at_a_stop_leads_back_to_the_road(place):
    count = len(arriving_at(place).options())
    assert count >= 2
    for index in range(count):
        run = arriving_at(place)
        run.choose(run.options()[index])
        assert all(WORLD.encounters[name].team for name in until(run, "path").options)


def test_the_locket_opens_a_second_ending():
    run = arriving_at("queen", level=9)
    run.party.inventory["greatsword"] = 1
    run.choose(run.options()[0])
    until(run, "ask")
    assert (run.at, len(run.options())) == ("throne", 3)
    run.choose(run.options()[2])
    assert (run.result, run.ending, run.variables["knows_name"]) == ("won", "his_name", 1)


def test_breaking_the_crown_opens_the_endless_road():
    run = arriving_at("throne", level=9)
    run.party.inventory["greatsword"] = 1
    run.choose(Choice("equip", "greatsword", 0))
    until(run, "ask")
    run.choose(run.options()[0])
    until(run, "finale")
    run.choose(Choice("endless"))
    assert next(task for task in decisions(run) if run.depth == 3 and task.kind == "path").options


def test_a_run_saved_on_the_first_release_catches_up_and_reaches_the_end():
    saved = json.loads((ROOT / "tests/released/format_1/home/saves/fighter.json").read_text(encoding="utf-8"))
    del saved["kind"], saved["format"]
    run = revive(WORLD, StoredRun.model_validate(saved), PACK.plugin)
    until(run, "path")
    assert (run.level, run.party.team[0].traits) == (3, ())
    list(decisions(run))
    assert (run.result, run.story.visits["throne"]) == ("won", 1)
    assert set(CALLINGS) & set(run.party.team[0].traits)


def test_the_hero_is_drawn_differently_in_every_outfit():
    drawing = (PACK.source.path / "art" / "player.svg").read_bytes()
    weapons, armors = (
        [name for name, piece in WORLD.gear.items() if piece.slot == slot] for slot in ("weapon", "armor")
    )
    pictures = {posed(drawing, "idle0", frozenset(outfit)) for outfit in product(weapons, [*armors, "none"])}
    assert len(pictures) == len(weapons) * (len(armors) + 1) == 63
