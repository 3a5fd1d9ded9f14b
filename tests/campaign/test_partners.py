from stories import Walker, campaign

from duelkit.campaign.autoplay.routing import known_foes

PAIR = """
slots = 2
line_up = true
vital_leader = true
partner = { name = "Robin", agent = "random" }
[encounters.here]
team = ["random"]
"""


def lined_up(pack, seed=0):
    return Walker(pack, seed).choose("field", "gnat", 2).choose("field", "slime", 2)


def test_those_who_are_lined_up_fight_and_the_partner_plays_the_second(make_pack):
    walker = lined_up(make_pack(campaign(PAIR, '["hero", "slime", "gnat"]')))
    ours = [(f.unit, f.seat, f.spec.vital) for f in walker.battle.fighters if not f.side]
    assert ours == [("gnat", 0, True), ("slime", 1, False)]
    assert walker.battle.roster.agents[:2] == ("human", "random")


def test_random_foes_are_known_while_the_party_lines_up(make_pack):
    pack, seen = make_pack(campaign(PAIR, '["hero", "slime", "gnat"]')), set()
    for seed in range(8):
        (foe,) = known_foes(Walker(pack, seed).run, "here")
        assert lined_up(pack, seed).battle.fighters[-1].unit == foe.unit
        seen.add(foe.unit)
    assert len(seen) > 1
