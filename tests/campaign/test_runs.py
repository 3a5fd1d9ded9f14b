"""Whole runs: of a small quest, and of the bundled games."""

import json
import random

import pytest
from stories import reloaded
from support import BASIC_PACK, act, cli, write_pack

import duelkit
from duelkit import IllegalChoice, Option, PackError
from duelkit.agents import decide, play_out
from duelkit.campaign.autoplay.decisions import choose_between_battles
from duelkit.campaign.run import Run
from duelkit.campaign.save import dump_run
from duelkit.campaign.systems.battle_setup import foes_at
from duelkit.campaign.systems.gear_comparison import can_hit
from duelkit.campaign.tasks import CONCLUDE, SKIP, Choice
from duelkit.games.fighter import Player
from duelkit.games.pokemon import Charmander, Trainer

QUEST = """
[rules]
max_level = 4
max_actions = 2
[pools.gold]
[traits.ring]
slot = "finger"
add = { hp = 5 }
[actions.kick]
power = 4
[actions.slam]
power = 5
[actions.salve]
item = true
target = { who = "self", where = "target.hp < target.max_hp" }
effects = [{ heal = 4 }]
[units.pupil]
stats = { hp = 20 }
learns = { punch = 1, kick = 2, slam = 3 }

[campaign]
start = "field"
party = ["pupil"]
levels = [0, 10, 20, 30]
currency = "gold"
inventory = { gold = 12, salve = 1 }
[encounters.field]
team = ["slime"]
experience = 75
next = ["store"]
[encounters.store]
shop = { salve = 5, ring = 50 }
"""


def make_one_choice(run: Run, chooser=None):
    """Make the next choice, in a battle or out of one, and return the events or the notices that came of it.

    Between battles, a `random.Random` picks if one is given, and otherwise the simulated player does.
    """
    if run.battle and run.battle.request:
        return run.battle.choose(decide(run.battle, run.agents("greedy")))
    if chooser:
        return run.choose(chooser.choice(run.options()))
    return run.choose(choose_between_battles(run))


def after_first_win(pack) -> Run:
    """Return a run whose first battle has just been concluded."""
    run = Run.begin(pack.world)
    play_out(run.battle, run.agents("greedy"))
    run.choose(CONCLUDE)
    return run


def begin_with_own_classes(game) -> Run:
    """Begin a run of a bundled game, with its party made of the game's own classes."""
    pack = duelkit.load(game)
    return Run.begin(pack.world, classes=pack.plugin)


def test_several_levels_come_in_order_with_the_surplus_kept_and_the_top_held(make_pack):
    run = after_first_win(make_pack(QUEST))
    assert run.decision.kind == "forget"
    assert run.decision.what == "slam"
    notices = list(run.notices)
    notices += run.choose(Choice("forget", "punch", 0))
    assert [(notice.kind, notice.what or notice.amount) for notice in notices] == [
        ("experience", 75),
        ("level", 2),
        ("learned", "kick"),
        ("level", 3),
        ("forgot", "punch"),
        ("learned", "slam"),
        ("level", 4),
    ]
    pupil = run.party.team[0]
    assert pupil.level == 4
    assert pupil.experience == 75
    assert pupil.hp == 11
    assert pupil.action_ids == ("slam", "kick")


def test_an_item_can_be_used_between_battles(make_pack):
    run = after_first_win(make_pack(QUEST))
    run.choose(SKIP)
    run.choose(Choice("use", "salve", 0))
    assert run.party.team[0].hp == 15
    assert run.party.inventory["salve"] == 0


def test_a_purchase_that_costs_too_much_is_refused_and_changes_nothing(make_pack):
    run = after_first_win(make_pack(QUEST))
    run.choose(SKIP)
    run.choose(Choice("go", "store"))
    run.choose(Choice("buy", "salve"))
    before = dump_run(run)
    with pytest.raises(IllegalChoice, match="Ring: It costs 50 Gold, and you have 7"):
        run.choose(Choice("buy", "ring"))
    assert dump_run(run) == before
    run.choose(SKIP)
    assert run.result == "won"


def test_mistakes_in_a_campaign_are_reported(make_pack):
    broken = QUEST.replace('next = ["store"]', 'next = ["stor"]\nloot = ["rng"]').replace('currency = "gold"', "")
    with pytest.raises(PackError) as caught:
        make_pack(broken, BASIC_PACK)
    assert [problem.key for problem in caught.value.problems] == [
        "encounters.field.next[0]",
        "encounters.field.loot[0].find[0]",
        "encounters.store.shop",
    ]


@pytest.mark.parametrize(("game", "seed"), [("pokemon", 6), ("fighter", 5)])
def test_a_run_reloaded_at_every_choice_goes_the_same_way(game, seed):
    world = duelkit.load(game).world
    unbroken = Run.begin(world, seed)
    interrupted = Run.begin(world, seed)
    while unbroken.result is None:
        interrupted = reloaded(interrupted)
        assert make_one_choice(interrupted) == make_one_choice(unbroken)
    assert interrupted.result == unbroken.result
    assert interrupted.party == unbroken.party
    assert unbroken.wins >= 5


@pytest.mark.parametrize("game", ["pokemon", "fighter"])
def test_any_choices_lead_on_and_the_fallen_never_start_a_battle(game):
    for seed in range(8):
        run = Run.begin(duelkit.load(game).world, seed, events=False)
        chooser = random.Random(seed)
        while run.result is None and run.stops < 25:
            if run.battle and run.battle.decisions == 0:
                assert run.battle.fighters[0].standing
            make_one_choice(run, chooser)
        assert run.wins > 0


def test_pokemon_runs_on_its_own_classes():
    run = begin_with_own_classes("pokemon")
    run.choose(Choice("start", "charmander"))
    assert type(run.party) is Trainer
    assert type(run.party.team[0]) is Charmander


def test_text_fighter_runs_on_its_own_classes():
    hero = begin_with_own_classes("fighter").party.team[0]
    assert type(hero) is Player
    assert hero == Player()


def test_the_gauntlet_offers_three_rewards_after_each_trainer():
    run = Run.begin(duelkit.load("pokemon").world, 5, events=False)
    offer_counts = set()
    while run.result is None:
        is_at_trainer = any(tag.endswith("_trainer") for tag in run.world.encounters[run.place.id].tags)
        if is_at_trainer and run.decision.kind == "reward":
            offer_counts.add(len(run.options()))
        make_one_choice(run)
    assert offer_counts == {3}


def flee_unhurt(run: Run):
    """Heal the hero, and try to run from the battle."""
    run.party.team[0].hp = run.party.team[0].max_hp
    run.battle.fighters[0].hp = run.battle.fighters[0].max_hp
    run.battle.choose(Option("run"))


def assert_can_hit_every_foe(run: Run, place_ids):
    """Check that the party, with the gear that it owns, hits each foe of these places a quarter of the time."""
    for place_id in place_ids:
        for foe in foes_at(run, place_id):
            assert can_hit(run.party, foe, run.party.inventory.gear, 25)


def test_no_text_fighter_run_meets_an_enemy_that_it_cannot_hit():
    world = duelkit.load("fighter").world
    places_offered = set()
    for seed in range(8):
        run = Run.begin(world, seed, events=False)
        chooser = random.Random(seed) if seed % 4 == 0 else None
        is_coward = seed % 2 == 1  # a coward finds no loot, and so tests the guarantee hardest
        while run.result is None and run.stops < 50:
            if run.decision.kind == "path":
                assert_can_hit_every_foe(run, run.decision.options)
                places_offered.update(run.decision.options)
            is_our_turn = run.battle and run.battle.request and run.battle.request.seat == 0
            if is_our_turn and is_coward:
                flee_unhurt(run)
            elif run.decision.kind == "finale":
                run.choose(Choice("endless"))
            else:
                make_one_choice(run, chooser)
    assert places_offered >= {"ditch", "bridge", "wolf_den", "outer_wall", "last_door"}


def test_running_away_earns_nothing():
    run = begin_with_own_classes("fighter")
    make_one_choice(run)  # the enemy announces its move
    act(run.battle, "run", chance=True)
    run.choose(CONCLUDE)
    run.choose(Choice("go", "crossroads"))
    assert run.money == 0
    assert run.party.inventory.gear == []
    assert run.wins == 0
    assert run.party.team[0].experience == 0
    assert len(run.decision.options) == 2


def test_gear_can_be_changed_in_a_fight_and_costs_no_turn():
    run = begin_with_own_classes("fighter")
    make_one_choice(run)  # the enemy announces its move
    run.party.inventory["dagger_of_striking"] = 1
    run.choose(Choice("equip", "dagger_of_striking", 0))
    assert run.battle.request.seat == 0
    assert run.party.inventory["sword"] == 1
    run = reloaded(run)
    act(run.battle, "attack", hit=15)
    assert run.battle.outcome.winner == 0


def test_simulated_playthroughs_add_up_and_are_the_same_with_any_number_of_workers():
    command = ("simulate", "fighter", "--campaign", "-n", 12, "--json")
    output = cli(*command, "--workers", 1).out
    assert cli(*command, "--workers", 2).out == output
    result = json.loads(output)
    encounters = result["encounters"]
    assert result["games"] == 12
    assert result["wins"][0] + sum(row["lost"] for row in encounters) == 12
    assert encounters[0]["mean_level"] == 1
    assert encounters[-1]["mean_level"] == 9


def test_a_pack_with_no_campaign_is_simulated_as_battles(tmp_path):
    assert "5 battles" in cli("simulate", write_pack(tmp_path), "--campaign", "-n", 5).out
