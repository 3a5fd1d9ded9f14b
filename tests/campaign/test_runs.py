import json
import random

import pytest
from support import BASIC, act, cli, write_pack

import duelkit
from duelkit import IllegalChoice, Option, PackError
from duelkit.agents import decide, play_out
from duelkit.campaign.autoplay.decisions import choose_between_battles
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, revive, store
from duelkit.campaign.systems import fights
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


def step(run, chooser=None):
    """One choice, in a battle or out of one. Gives what came of it."""
    if run.battle and run.battle.request:
        return run.battle.choose(decide(run.battle, run.agents("greedy")))
    return run.choose(chooser.choice(run.options()) if chooser else choose_between_battles(run))


def reloaded(run):
    return revive(run.world, StoredRun.model_validate(json.loads(json.dumps(store(run)))))


def after_first_win(pack):
    run = Run.begin(pack.world)
    play_out(run.battle, run.agents("greedy"))
    return run, run.choose(CONCLUDE)


def test_several_levels_come_in_order_with_the_surplus_kept_and_the_top_held(make_pack):
    run, notices = after_first_win(make_pack(QUEST))
    assert (run.decision.kind, run.decision.what) == ("forget", "slam")
    notices = [*notices, *run.choose(Choice("forget", "punch", 0))]
    assert [(n.kind, n.what or n.amount) for n in notices] == [
        ("experience", 75), ("level", 2), ("learned", "kick"), ("level", 3),
        ("forgot", "punch"), ("learned", "slam"), ("level", 4),
    ]  # fmt: skip
    pupil = run.party.team[0]
    assert (pupil.level, pupil.experience, pupil.hp, [a.id for a in pupil.actions]) == (4, 75, 11, ["slam", "kick"])


def test_items_between_battles_and_a_purchase_that_costs_too_much(make_pack):
    run, _ = after_first_win(make_pack(QUEST))
    run.choose(SKIP)
    run.choose(Choice("use", "salve", 0))
    assert (run.party.team[0].hp, run.party.inventory["salve"]) == (15, 0)
    run.choose(Choice("go", "store"))
    run.choose(Choice("buy", "salve"))
    before = store(run)
    with pytest.raises(IllegalChoice, match="Ring: It costs 50 Gold, and you have 7"):
        run.choose(Choice("buy", "ring"))
    assert store(run) == before
    run.choose(SKIP)
    assert run.result == "won"


def test_mistakes_in_a_campaign_are_reported(make_pack):
    broken = QUEST.replace('next = ["store"]', 'next = ["stor"]\nloot = ["rng"]').replace('currency = "gold"', "")
    with pytest.raises(PackError) as caught:
        make_pack(broken, BASIC)
    assert [problem.key for problem in caught.value.problems] == [
        "encounters.field.next[0]", "encounters.field.loot[0].find[0]", "encounters.store.shop",
    ]  # fmt: skip


@pytest.mark.parametrize(("game", "seed"), [("pokemon", 6), ("fighter", 5)])
def test_a_run_reloaded_at_every_choice_goes_the_same_way(game, seed):
    world = duelkit.load(game).world
    straight, stopping = Run.begin(world, seed), Run.begin(world, seed)
    while straight.result is None:
        stopping = reloaded(stopping)
        assert step(stopping) == step(straight)
    assert (stopping.result, stopping.party) == (straight.result, straight.party)
    assert straight.wins >= 5


@pytest.mark.parametrize("game", ["pokemon", "fighter"])
def test_any_choices_lead_to_an_end_and_the_fallen_never_start(game):
    for seed in range(8):
        run, chooser = Run.begin(duelkit.load(game).world, seed, events=False), random.Random(seed)
        while run.result is None and run.stops < 25:
            assert not run.battle or run.battle.decisions or run.battle.fighters[0].standing
            step(run, chooser)
        assert run.wins


def test_the_games_run_on_their_own_classes():
    run = Run.begin(duelkit.load("pokemon").world, classes=duelkit.load("pokemon").plugin)
    run.choose(Choice("start", "charmander"))
    assert (type(run.party), type(run.party.team[0])) == (Trainer, Charmander)
    fighter = Run.begin(duelkit.load("fighter").world, classes=duelkit.load("fighter").plugin).party.team[0]
    assert (type(fighter), fighter) == (Player, Player())


def test_the_gauntlet_offers_three_rewards_after_each_trainer():
    run, offers = Run.begin(duelkit.load("pokemon").world, 5, events=False), []
    while run.result is None:
        if run.decision.kind == "reward" and any(tag.endswith("_trainer") for tag in run.encounter.tags):
            offers.append(len(run.options()))
        step(run)
    assert set(offers) == {3}


def test_no_text_fighter_run_meets_an_enemy_that_it_cannot_hit():
    world, met = duelkit.load("fighter").world, set()
    for seed in range(8):
        run, chooser = Run.begin(world, seed, events=False), random.Random(seed)
        while run.result is None and run.stops < 50:
            for name in run.decision.options if run.decision.kind == "path" else ():
                met.add(name)
                for foe in fights.foes(run, world.encounters[name]):
                    assert can_hit(run.party, foe, run.party.inventory.gear, 25)
            if run.battle and run.battle.request and run.battle.request.seat == 0 and seed % 2:
                run.party.team[0].hp = run.party.team[0].max_hp
                run.battle.fighters[0].hp = run.battle.fighters[0].max_hp
                run.battle.choose(Option("run"))  # a coward finds no loot, and so tests the guarantee hardest
            elif run.decision.kind == "finale":
                run.choose(Choice("endless"))
            else:
                step(run, chooser if seed % 4 == 0 else None)
    assert met >= {"ditch", "bridge", "wolf_den", "outer_wall", "last_door"}


def test_running_away_earns_nothing():
    run = Run.begin(duelkit.load("fighter").world, classes=duelkit.load("fighter").plugin)
    step(run)  # the enemy announces its move
    act(run.battle, "run", chance=True)
    run.choose(CONCLUDE)
    run.choose(Choice("go", "crossroads"))
    assert (run.money, run.party.inventory.gear) == (0, [])
    assert (run.wins, run.party.team[0].experience, len(run.decision.options)) == (0, 0, 2)


def test_gear_can_be_changed_in_a_fight_and_costs_no_turn():
    run = Run.begin(duelkit.load("fighter").world, classes=duelkit.load("fighter").plugin)
    step(run)  # the enemy announces its move
    run.party.inventory["dagger_of_striking"] = 1
    run.choose(Choice("equip", "dagger_of_striking", 0))
    assert (run.battle.request.seat, run.party.inventory["sword"]) == (0, 1)
    run = reloaded(run)
    act(run.battle, "attack", hit=15)
    assert run.battle.outcome.winner == 0


def test_simulated_playthroughs(tmp_path):
    outputs = {cli("simulate", "fighter", "--campaign", "-n", 12, "--json", "--workers", n).out for n in (1, 2)}
    assert len(outputs) == 1
    result = json.loads(outputs.pop())
    assert result["wins"][0] + sum(row["lost"] for row in result["encounters"]) == result["games"] == 12
    assert (result["encounters"][0]["mean_level"], result["encounters"][-1]["mean_level"]) == (1, 9)
    assert "5 battles" in cli("simulate", write_pack(tmp_path), "--campaign", "-n", 5).out
