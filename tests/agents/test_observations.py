"""What any agent can do with its observation."""

from support import events_of_kind


def test_an_agent_cannot_change_the_battle(load_sample):
    pack = load_sample("observe_mutation")
    battle = pack.battle()
    observation = battle.observe(0)

    for fighter in (*observation.fighters, *observation.sample().fighters, *battle.copy().fighters):
        fighter.pools["mana"] = 99
        fighter.stats["max_hp"] = 99
        fighter.hp = 99
    for fighter in (*observation.fighters, *observation.sample().fighters):
        fighter.spent["wait"] = 9
        fighter.ready["wait"] = 9
    observation.pools[0]["gold"] = 5
    observation.sample().pools[0]["gold"] = 5

    new_battle = pack.battle()
    for untouched in (battle, new_battle):
        fighter = untouched.fighters[0]
        assert fighter.pools == {"mana": 3}
        assert fighter.hp == 1
        assert fighter.spent == {}
        assert fighter.ready == {}
        assert untouched.pools == ({}, {})


def test_an_agent_reads_what_has_happened_since_it_last_chose(make_pack):
    battle = make_pack().battle()
    first_seat = battle.request.seat
    second_seat = 1 - first_seat
    assert battle.observe(first_seat).events[0].kind == "round_began"

    first_turn = battle.choose(battle.request.options[0])
    second_turn = battle.choose(battle.request.options[0])

    assert battle.observe(first_seat).events == first_turn + second_turn
    uses_seen_by_second_seat = events_of_kind(battle.observe(second_seat).events, "used")
    assert [event.actor for event in uses_seen_by_second_seat] == [second_seat]
