"""What a party owns, between battle, camp, gear and roster."""

import json

import pytest
from support import of_kind, play_first

from duelkit import IllegalChoice, Option
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, revive, store
from duelkit.campaign.tasks import CONCLUDE, Choice

CAMP = """
[encounters]
camp = { next = ["road"] }
road = { team = ["slime"] }
[campaign]
start = ["camp"]
"""


def reloaded(run):
    return revive(run.world, StoredRun.model_validate(json.loads(json.dumps(store(run)))))


def test_each_use_in_camp_has_fresh_dice(load_sample):
    run = Run.begin(load_sample("camp_item_same_roll").world)
    assert len({run.choose(Choice("use", "tonic", 0))[0].amount for _ in range(6)}) > 3
    assert run.party.inventory["tonic"] == 0


@pytest.mark.parametrize(
    ("item", "patients", "health"),
    [
        ('target = "all_allies"', [0, 1], [6, 7]),
        ('target = "teammate"', [0, 1], [6, 2]),
        ('target = { who = "ally", where = "target.hp == 2" }', [1], [1, 7]),
        ('target = "ally"\nrequires = "user.speed > 9"', [], [1, 2]),
        ('target = "ally"\ncost = { mp = 3 }', [], [1, 2]),
        ('target = "enemy"', [], [1, 2]),
    ],
)
def test_camp_keeps_the_battles_rules(make_pack, item, patients, health):
    party = 'party = [{ unit = "hero", hp = 1 }, { unit = "slime", hp = 2 }]\ninventory = { vial = 1, mp = 2 }'
    pack = make_pack(f"{CAMP}{party}\n[pools.mp]\n[actions.vial]\nitem = true\neffects = [{{ heal = 5 }}]\n{item}")
    run = Run.begin(pack.world)
    uses = [choice for choice in run.options() if choice.verb == "use"]
    assert [choice.who for choice in uses] == patients
    for choice in uses[:1]:
        run.choose(choice)
    assert [member.hp for member in run.party.team] == health


def test_an_item_fills_a_pool_in_camp_and_has_only_its_uses(make_pack):
    item = '[actions.vial]\nitem = true\ntarget = "self"\nuses = 1\neffects = [{ adjust = "mp", by = 1.5 }]'
    run = Run.begin(make_pack(f'{CAMP}party = ["hero"]\ninventory = {{ vial = 2 }}\n[pools.mp]\n{item}').world)
    run.choose(Choice("use", "vial", 0))
    assert reloaded(run).party.inventory.counts == {"vial": 1, "mp": 1.5}
    assert Choice("use", "vial", 0) not in run.options()


def test_a_lasting_trait_keeps_its_stacks(load_sample):
    run = Run.begin(load_sample("lasting_debuff_flips").world)
    play_first(run.battle)
    run.choose(CONCLUDE)
    run = reloaded(run)
    run.choose(Choice("go", "road"))
    assert of_kind(play_first(run.battle, 2), "damaged")[0].amount == 4


def test_gear_comes_back_as_it_was_taken_off(load_sample):
    run = Run.begin(load_sample("reequip_resets_gear").world)
    for _ in range(3):
        while run.battle.request.seat:
            run.battle.choose(Option("wait"))
        run.battle.choose(Option("wait"))
        run.choose(Choice("equip", "string", 0))
        run = reloaded(run)
        run.choose(Choice("equip", "charm", 0))
    assert run.battle.fighters[0].hp == 15


@pytest.mark.parametrize("hp", [1, 12, 29])
@pytest.mark.parametrize("in_battle", [False, True])
def test_changing_gear_never_heals(make_pack, hp, in_battle):
    gear = '[traits]\nbelt = { slot = "waist", add = { hp = 20 } }\nrope = { slot = "waist" }'
    party = f'party = [{{ unit = "hero", gear = "belt", hp = {hp} }}]\ninventory = {{ rope = 1 }}'
    run = Run.begin(make_pack(f"{CAMP}{party}\n{gear}").world)
    if in_battle:
        run.choose(Choice("go", "road"))
    for piece in ("rope", "belt") * 2:
        run.choose(Choice("equip", piece, 0))
        run = reloaded(run)
    assert (run.battle.fighters if in_battle else run.party.team)[0].hp == min(hp, 10)


def test_a_win_by_the_tie_rule_leaves_someone_standing(load_sample):
    run = Run.begin(load_sample("victory_then_defeat").world)
    play_first(run.battle)
    run.choose(CONCLUDE)
    assert (run.result, run.party.team[0].hp) == (None, 1)


def test_loot_never_overfills(load_sample):
    run = Run.begin(load_sample("pool_over_max").world)
    assert (run.party.inventory["mp"], [notice.kind for notice in run.notices]) == (12, ["full"])


def test_nobody_pays_for_what_cannot_be_held(make_pack):
    pack = make_pack(
        "[pools]\ngold = { start = 9 }\nmp = { max = 1 }\n[encounters.stall]\nshop = { mp = 2 }\n"
        '[campaign]\nstart = "stall"\nparty = "hero"\ncurrency = "gold"'
    )
    run = Run.begin(pack.world)
    run.choose(Choice("buy", "mp"))
    with pytest.raises(IllegalChoice, match="cannot carry any more"):
        run.choose(Choice("buy", "mp"))
    assert run.money == 7


def test_one_who_is_dismissed_leaves_its_gear(make_pack):
    pack = make_pack(
        '[rules]\nmax_team = 1\n[traits.belt]\nslot = "waist"\n[rewards.friend]\nrecruit = "slime"\n[encounters.inn]\n'
        'rewards = "friend"\n[campaign]\nstart = "inn"\nparty = [{ unit = "hero", gear = "belt" }]'
    )
    run = Run.begin(pack.world)
    for _ in range(2):
        run.choose(run.options()[0])
    assert (run.party.team[0].name, run.party.inventory["belt"]) == ("Slime", 1)


def test_a_rest_takes_nothing_from_one_whom_an_aura_has_enlarged(make_pack):
    party = 'party = [{ unit = "hero", hp = 18 }, "bard"]\n[units.bard]\ntraits = "song"\n'
    song = '[traits.song]\nreach = "all_allies"\nadd = { hp = 10 }'
    run = Run.begin(make_pack(CAMP.replace("camp = {", "camp = { rest = 10,") + party + song).world)
    run.choose(Choice("go", "road"))
    assert run.battle.fighters[0].hp >= 19


def test_lasting_gear_keeps_its_stacks_in_the_bag(make_pack):
    gear = '[traits]\nward = { slot = "arm", absorbs = true, lasts = "run" }\nrope = { slot = "arm" }'
    party = 'party = [{ unit = "hero", gear = "ward", stacks = { ward = 15 } }]\ninventory = { rope = 1 }'
    circuit = CAMP.replace('["slime"]', '["slime"], next = "camp"')
    run = Run.begin(make_pack(f"{circuit}{party}\n{gear}").world)
    for choice in (Choice("equip", "rope", 0), Choice("go", "road")):
        run.choose(choice)
    play_first(run.battle)
    run.choose(CONCLUDE)
    run = reloaded(run)
    run.choose(Choice("equip", "ward", 0))
    assert run.party.team[0].stacks == {"ward": 15}
