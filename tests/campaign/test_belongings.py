"""What a party owns, as it passes between battles, the camp, changes of gear and changes of team."""

import pytest
from stories import reloaded
from support import events_of_kind, play_first_options

from duelkit import IllegalChoice, Option
from duelkit.campaign.run import Run
from duelkit.campaign.tasks import CONCLUDE, Choice

CAMP = """
[encounters]
camp = { next = ["road"] }
road = { team = ["slime"] }
[campaign]
start = ["camp"]
"""


def test_each_use_in_camp_has_fresh_dice(load_sample):
    run = Run.begin(load_sample("camp_item_same_roll").world)
    amounts_healed = set()
    for _ in range(6):
        notices = run.choose(Choice("use", "tonic", 0))
        amounts_healed.add(notices[0].amount)
    assert len(amounts_healed) > 3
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
def test_an_item_follows_the_battles_rules_in_camp(make_pack, item, patients, health):
    party = 'party = [{ unit = "hero", hp = 1 }, { unit = "slime", hp = 2 }]\ninventory = { vial = 1, mp = 2 }'
    pack = make_pack(f"{CAMP}{party}\n[pools.mp]\n[actions.vial]\nitem = true\neffects = [{{ heal = 5 }}]\n{item}")
    run = Run.begin(pack.world)
    uses = [choice for choice in run.options() if choice.verb == "use"]
    assert [choice.who for choice in uses] == patients
    if uses:
        run.choose(uses[0])
    assert [member.hp for member in run.party.team] == health


def test_an_item_fills_a_pool_in_camp_and_has_only_its_uses(make_pack):
    item = '[actions.vial]\nitem = true\ntarget = "self"\nuses = 1\neffects = [{ adjust = "mp", by = 1.5 }]'
    run = Run.begin(make_pack(f'{CAMP}party = ["hero"]\ninventory = {{ vial = 2 }}\n[pools.mp]\n{item}').world)
    run.choose(Choice("use", "vial", 0))
    assert reloaded(run).party.inventory.counts == {"vial": 1, "mp": 1.5}
    assert Choice("use", "vial", 0) not in run.options()


def test_a_lasting_trait_keeps_its_stacks(load_sample):
    run = Run.begin(load_sample("lasting_debuff_flips").world)
    play_first_options(run.battle)
    run.choose(CONCLUDE)
    run = reloaded(run)
    run.choose(Choice("go", "road"))
    first_hit = events_of_kind(play_first_options(run.battle, 2), "damaged")[0]
    assert first_hit.amount == 4


def test_gear_comes_back_as_it_was_taken_off(load_sample):
    run = Run.begin(load_sample("reequip_resets_gear").world)
    for _ in range(3):
        while run.battle.request.seat != 0:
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
    wearer = run.battle.fighters[0] if in_battle else run.party.team[0]
    assert wearer.hp == min(hp, 10)


def test_a_win_by_the_tie_rule_leaves_someone_standing(load_sample):
    run = Run.begin(load_sample("victory_then_defeat").world)
    play_first_options(run.battle)
    run.choose(CONCLUDE)
    assert run.result is None
    assert run.party.team[0].hp == 1


def test_loot_never_overfills(load_sample):
    run = Run.begin(load_sample("pool_over_max").world)
    assert run.party.inventory["mp"] == 12
    assert [notice.kind for notice in run.notices] == ["full"]


def test_nobody_pays_for_what_cannot_be_held(make_pack):
    pack = make_pack("""
[pools]
gold = { start = 9 }
mp = { max = 1 }
[encounters.stall]
shop = { mp = 2 }
[campaign]
start = "stall"
party = "hero"
currency = "gold"
""")
    run = Run.begin(pack.world)
    run.choose(Choice("buy", "mp"))
    with pytest.raises(IllegalChoice, match="cannot carry any more"):
        run.choose(Choice("buy", "mp"))
    assert run.money == 7


def test_one_who_is_dismissed_leaves_its_gear(make_pack):
    pack = make_pack("""
[rules]
max_team = 1
[traits.belt]
slot = "waist"
[rewards.friend]
recruit = "slime"
[encounters.inn]
rewards = "friend"
[campaign]
start = "inn"
party = [{ unit = "hero", gear = "belt" }]
""")
    run = Run.begin(pack.world)
    run.choose(Choice("take", "friend:slime"))
    run.choose(Choice("dismiss", "slime", 0))
    assert run.party.team[0].name == "Slime"
    assert run.party.inventory["belt"] == 1


def test_a_rest_takes_nothing_from_one_whom_an_aura_has_enlarged(make_pack):
    party = 'party = [{ unit = "hero", hp = 18 }, "bard"]\n[units.bard]\ntraits = "song"\n'
    song = '[traits.song]\nreach = "all_allies"\nadd = { hp = 10 }'
    restful_camp = CAMP.replace("camp = {", "camp = { rest = 10,")
    run = Run.begin(make_pack(restful_camp + party + song).world)
    run.choose(Choice("go", "road"))
    assert run.battle.fighters[0].hp >= 19


def test_lasting_gear_keeps_its_stacks_in_the_bag(make_pack):
    gear = '[traits]\nward = { slot = "arm", absorbs = true, lasts = "run" }\nrope = { slot = "arm" }'
    party = 'party = [{ unit = "hero", gear = "ward", stacks = { ward = 15 } }]\ninventory = { rope = 1 }'
    circuit = CAMP.replace('["slime"]', '["slime"], next = "camp"')
    run = Run.begin(make_pack(f"{circuit}{party}\n{gear}").world)
    run.choose(Choice("equip", "rope", 0))
    run.choose(Choice("go", "road"))
    play_first_options(run.battle)
    run.choose(CONCLUDE)
    run = reloaded(run)
    run.choose(Choice("equip", "ward", 0))
    assert run.party.team[0].stacks == {"ward": 15}
