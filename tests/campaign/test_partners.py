"""Lining the party up before a fight, and the partner who plays its second fighter."""

from stories import Walker, campaign

from duelkit.campaign.systems.scouting import known_foes

PAIR = """
slots = 2
line_up = true
vital_leader = true
partner = { name = "Robin", agent = "random" }
[encounters.here]
team = ["random"]
"""
THREE_MEMBERS = '["hero", "slime", "gnat"]'


def lined_up(pack, seed=0):
    """Return a walker whose battle has begun, with the gnat first and the slime second."""
    return Walker(pack, seed).choose("field", "gnat", 2).choose("field", "slime", 2)


def test_those_who_are_lined_up_fight_and_the_partner_plays_the_second(make_pack):
    battle = lined_up(make_pack(campaign(PAIR, THREE_MEMBERS))).battle
    ours = [fighter for fighter in battle.fighters if fighter.side == 0]
    assert [fighter.unit for fighter in ours] == ["gnat", "slime"]
    assert [fighter.seat for fighter in ours] == [0, 1]
    assert [fighter.spec.vital for fighter in ours] == [True, False]
    assert battle.roster.agents[:2] == ("human", "random")


def test_random_foes_are_known_while_the_party_lines_up(make_pack):
    pack = make_pack(campaign(PAIR, THREE_MEMBERS))
    units_met = set()
    for seed in range(8):
        (foe,) = known_foes(Walker(pack, seed).run, "here")
        assert lined_up(pack, seed).battle.fighters[-1].unit == foe.unit
        units_met.add(foe.unit)
    assert len(units_met) > 1
