"""The right results of each mechanic in docs/mechanics.md."""

from collections import Counter

import pytest
from support import of_kind, offered, refusal

import duelkit
from duelkit import Battle, Option, PackError
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.engine.mechanics.gauges import queue_of
from duelkit.engine.play.forecast import forecast, queue_after
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import snapshot
from duelkit.lab import calc
from duelkit.ui.narration.narrator import Narrator

DUMMY = "[units.dummy]\nstats = { hp = 100 }\n"


@pytest.fixture
def arena(make_pack):
    """A battle in the basic pack with more TOML. Members are given as keys for a dummy, which only waits."""

    def member(keys):
        return {"unit": "dummy", **keys} if isinstance(keys, dict) else keys

    def start(toml, ours, theirs, slots=None, **settings):
        sides = [{"team": [member(keys) for keys in team], "slots": slots} for team in (ours, theirs)]
        scenario = duelkit.Scenario.model_validate({"id": "test", "sides": sides, **settings})
        pack = make_pack(f"{toml}\n{DUMMY}")
        pack.rules.check(scenario)
        return Battle.start(Roster(pack.rules, scenario), seed=1)

    return start


def do(battle, action, target=None):
    """Then everyone who can only wait does so."""
    options = [option for option in battle.request.options if option.action == action]
    events = battle.choose(next(option for option in options if target in (None, option.target)))
    while battle.request and offered(battle) == ["wait"]:
        events += battle.choose(Option("wait"))
    return events


def health(battle):
    return [fighter.hp for fighter in battle.fighters]


def knows(*actions, **keys):
    return {"actions": actions, **keys}


CALL = '[actions.call]\ntarget = "self"\neffects = { summon = "dummy", level = 7, %s }\n[rules]\nmax_summons = 2'


def test_summons_stop_at_the_limit_and_fade_on_time(arena):
    battle = arena(CALL % "rounds = 2", [knows("call", "punch")], [{}])
    assert len(battle.opening[0].fighters) == 2
    (joined,) = of_kind(do(battle, "call"), "joined")
    assert (joined.target, joined.state.side, joined.state.level) == (2, 0, 7)
    do(battle, "call")
    assert refusal(battle, "call") == "There is no room for another."
    assert [(event.target, event.how) for event in of_kind(do(battle, "punch"), "left")] == [(2, "vanished")]
    assert of_kind(do(battle, "call"), "joined")[0].target == 2


@pytest.mark.parametrize(("fights_on", "winner"), [("true", None), ("false", 0)])
def test_the_pack_says_whether_a_summon_keeps_its_side_in(arena, fights_on, winner):
    splits = (
        f'[traits.splits]\ntriggers = {{ on = "fainted", effects = {{ summon = "dummy", fights_on = {fights_on} }} }}'
    )
    battle = arena(splits, [knows("punch")], [{"hp": 1, "traits": "splits"}])
    do(battle, "punch")
    assert (battle.outcome and battle.outcome.winner) == winner


HEAVY = "[actions]\ntap = { power = 0 }\nslam = { power = 0, delay = 100 }\ntrip = { effects = { delay = 50 } }"


def gauged(arena):
    sides = ([knows("tap", "slam", "trip", stats={"speed": speed})] for speed in (30, 10))
    return arena(HEAVY, *sides, turn_order="gauge")


@pytest.mark.parametrize(("action", "turns"), [("tap", {0: 30, 1: 10}), ("slam", {0: 24, 1: 16})])
def test_speed_30_has_three_turns_to_speed_10s_one(arena, action, turns):
    battle, had = gauged(arena), Counter()
    for _ in range(40):
        had[battle.request.actor] += 1
        do(battle, "tap" if battle.request.actor else action)
    assert had == turns


@pytest.mark.parametrize("action", ["tap", "slam", "trip"])
def test_the_bar_foretells_what_an_action_does_to_the_order(arena, action):
    battle = gauged(arena)
    foretold, order = queue_after(battle, 0, Option(action, 1)), []
    assert (foretold == queue_of(battle)) == (action == "tap")
    for number in range(8):
        order.append(battle.request.actor)
        do(battle, "tap" if number else action)
    assert order == foretold


def test_extra_turns_end_at_twenty(arena):
    battle, turns = (
        arena('[actions.again]\ntarget = "self"\neffects = { extra_turn = true }', [knows("again")], [{}]),
        0,
    )
    while battle.round == 1:
        turns += len(do(battle, "again")) > 0
    assert turns == 1 + 20


SIFT = """[rules.cards]\nhand = 3\nplays = 2
[actions]
sift = { target = "self", effects = { discard = 1, pick = "chosen" } }
boom = { power = 9, as_card = "exhaust" }"""


def test_a_hand_is_played_chosen_from_exhausted_and_reshuffled(arena):
    battle = arena(SIFT, [{"deck": {"sift": 1, "boom": 1, "punch": 1}}], [{}])
    assert sorted(offered(battle)) == ["boom", "punch", "sift", "wait"]
    do(battle, "sift")
    assert (battle.request.kind, sorted(offered(battle))) == ("card", ["boom", "punch"])
    do(battle, "punch")
    assert (battle.round, offered(battle), health(battle)) == (1, ["boom", "wait"], [100, 100])
    do(battle, "boom")
    piles = battle.fighters[0].notes.piles
    assert (battle.round, sorted(piles.hand), piles.exhaust) == (2, ["punch", "sift"], ("boom",))


def test_each_card_is_as_likely_to_be_drawn(make_pack):
    deal = "[scenarios.deal]\nsides = [{ team = 'hero', deck = { boom = 1, sift = 11 } }, { team = 'slime' }]"
    pack = make_pack(f"{SIFT}\n{deal}")
    assert 120 < sum("boom" in offered(pack.battle("deal", seed)) for seed in range(600)) < 180


WEATHER = """[traits]
sun = { slot = "sky", duration = 3, multiply = { damage_dealt = 2 } }
rain = { slot = "sky" }
burrs = { triggers = { on = "entered", effects = { damage = 5 } } }
glow = { reach = "everyone", duration = 3, ticks = "round_end", multiply = { damage_dealt = 2 } }
[actions]
shine = { target = "field", effects = { apply = "sun" } }
gleam = { target = "self", effects = { apply = "glow" } }
pour = { target = "self", effects = { apply = "rain", to = "field" } }
strew = { target = "own_side", effects = { apply = "burrs" } }
swap = { target = "reserve", effects = { switch = true } }"""
FORECASTER = knows("shine", "gleam", "pour", "strew", "swap", "punch")


@pytest.mark.parametrize("action", ["shine", "gleam"])
def test_weather_ends_though_its_caster_is_benched(arena, action):
    battle = arena(WEATHER, [FORECASTER] * 2, [{}], slots=1)
    do(battle, action)
    do(battle, "swap")
    assert [of_kind(do(battle, "punch"), "damaged")[0].amount for _ in range(2)] == [6, 3]


def test_one_weather_replaces_another_and_a_hazard_waits_on_its_side(arena):
    battle = arena(WEATHER, [FORECASTER] * 2, [{}], slots=1)
    for action in ("shine", "pour", "strew", "swap", "punch"):
        do(battle, action)
    assert (battle.field_traits, health(battle)) == (("rain",), [100, 95, 97])


DEFENCES = """[types.fire]
[traits]
cover = { triggers = { on = "targeted", whose = "ally", effects = { redirect = true } } }
mirror = { triggers = { on = "targeted", effects = { redirect = true, to = "actor" } } }
ward = { triggers = { on = "targeted", effects = { cancel = true } } }
sturdy = { modifiers = { of = "health_lost", max = "holder.hp - 1" } }
damp = { resists = { fire = 0.5 } }
ember = { resists = { fire = -1 } }
pure = { immune = "ailment" }
burn = { tags = "ailment", triggers = { on = "turn_end", effects = { damage = 8, type = "fire" } } }
[actions]
blaze = { type = "fire", power = 200 }
singe = { type = "fire", power = 20, effects = { apply = "burn" } }"""


@pytest.mark.parametrize(
    ("traits", "action", "left"),
    [
        (((), (), "cover"), "punch", [100, 50, 47]),
        (((), "cover", "cover"), "punch", [100, 50, 47]),
        (("mirror", "mirror", ()), "punch", [97, 50, 50]),
        (((), "ward", ()), "singe", [100, 50, 50]),
        (((), "sturdy", ()), "blaze", [100, 1, 50]),
        (((), "damp", ()), "singe", [100, 36, 50]),
        (((), "ember", ()), "singe", [100, 78, 50]),
        (((), "pure", ()), "singe", [100, 30, 50]),
    ],
)
def test_the_defender_has_a_say_and_the_preview_knows(arena, traits, action, left):
    battle = arena(DEFENCES, [knows(action, traits=traits[0])], [{"traits": own, "hp": 50} for own in traits[1:]])
    foreseen = [(change.fighter, change.damage) for change in forecast(battle, 0, Option(action, 1)).changes]
    blows = [(event.target, event.amount) for event in of_kind(do(battle, action, 1), "damaged") if not event.by_trait]
    assert (health(battle), blows) == (left, foreseen)


def test_calc_counts_a_units_defences(make_pack):
    pack = make_pack(f'{DEFENCES}\n{DUMMY}traits = "damp"')
    assert calc(pack, "hero", "singe", "dummy")["damage"] == {"min": 10, "max": 10}
    assert calc(pack, "hero", "punch", "dummy+mirror")["reflected_damage"] == 3


def test_an_edge_on_a_save_is_the_better_of_two_rolls(make_pack):
    pack = make_pack(
        "[traits.wary]\nadd = { save_edge = 1 }\n[actions.hex]\neffects = { save = 0, against = 11, halves = 8 }"
    )
    assert [calc(pack, "hero", "hex", foe)["expected_damage"] for foe in ("slime", "slime+wary")] == [6, 5]


VALUES = """[traits]
held = { ends_with_giver = true }
gagged = { its_action = "blocked" }
stuck = { its_action = "forced" }
ring = { slot = "hand" }
club = { slot = "hand" }
doom = { duration = 1, triggers = { on = "expired", effects = { damage = 40 } } }
[actions]
grab = { effects = { apply = "held" } }
curse = { effects = { apply = "doom" } }
gag = { effects = { apply = "gagged", action = "target.last_action" } }
cheer = { effects = { apply = "stuck", action = "target.last_action" } }
mimic = { effects = { use = "target.last_action" } }
payback = { target = "attacker", effects = { damage = "2 * user.wound" } }
thieve = { effects = { steal = "hand" } }
trade = { effects = { swap = "hand" } }
trace = { effects = { copy = "hand" } }"""


@pytest.mark.parametrize(("action", "then"), [("gag", ["mimic"]), ("cheer", ["punch"])])
def test_the_last_action_is_forbidden_or_forced(arena, action, then):
    battle = arena(VALUES, [knows("punch", "mimic")], [knows(action)])
    do(battle, "punch")
    do(battle, action)
    assert offered(battle) == then


def test_the_last_action_is_copied_and_a_blow_paid_back(arena):
    battle = arena(VALUES, [knows("punch", "payback", "mimic")], [knows("mimic")])
    assert refusal(battle, "payback")
    for action in ("punch", "mimic", "payback", "mimic"):
        do(battle, action)
    assert health(battle) == [100 - 3 - 12, 100 - 3 - 6]
    assert [event.reason for event in of_kind(do(battle, "mimic"), "unaffected")] == ["failed"]  # no mimic of a mimic


def test_a_trait_ends_with_its_giver_and_acts_as_it_expires(arena):
    battle = arena(VALUES, [knows("grab", hp=3), knows("curse")], [knows("punch")])
    do(battle, "grab")
    assert battle.fighters[2].stacks("held")
    do(battle, "punch", 0)
    assert not battle.fighters[2].stacks("held")
    do(battle, "curse")
    do(battle, "punch")
    assert battle.fighters[2].hp == 60


@pytest.mark.parametrize(
    ("action", "ours", "after"),
    [
        ("thieve", (), ["club", ""]),
        ("thieve", "ring", ["ring", "club"]),
        ("trade", "ring", ["club", "ring"]),
        ("trace", "ring", ["club", "club"]),
    ],
)
def test_traits_change_hands(arena, action, ours, after):
    battle = arena(VALUES, [knows(action, gear=ours)], [{"gear": "club"}])
    do(battle, action)
    assert ["".join(fighter.derived.traits) for fighter in battle.fighters] == after


def test_the_back_row_is_out_of_reach_until_it_steps_up(arena):
    battle = arena('[actions.jab]\ntarget = "front_enemy"\npower = 5', [knows("jab")], [{"hp": 5}, {"row": "back"}])
    assert battle.request.options == (Option("jab", 1),)
    assert [(event.target, event.back) for event in of_kind(do(battle, "jab"), "moved")] == [(2, False)]
    assert battle.request.options == (Option("jab", 2),)


ANSWERS = """[actions]
zap = { power = 9, uses = 3 }
parry = { answers = "targeted", target = "self", effects = { cancel = true } }
deny = { answers = { on = "before_action", whose = "enemy" }, target = "other", effects = { cancel = true } }
riposte = { answers = "struck", target = "other", power = 4 }"""


@pytest.mark.parametrize(
    ("answer", "choice", "left"),
    [
        ("parry", "parry", [100, 100]),
        ("parry", "wait", [100, 91]),
        ("deny", "deny", [100, 100]),
        ("riposte", "riposte", [96, 91]),
    ],
)
def test_a_choice_out_of_turn(arena, answer, choice, left):
    battle = arena(ANSWERS, [knows("zap", "riposte")], [knows(answer)])
    do(battle, "zap")
    assert (battle.request.kind, battle.request.seat, offered(battle)) == ("answer", 1, [answer, "wait"])
    assert duelkit.make_agent("greedy").choose(battle.observe(1)).action == answer
    do(battle, choice)
    assert (health(battle), battle.fighters[0].spent, battle.round, battle.request.kind) == (
        left,
        {"zap": 1},
        2,
        "turn",
    )


def test_the_last_foe_gone_is_a_win_and_the_outcome_names_the_caught(arena):
    battle = arena(
        "[actions]\nnet = { effects = { capture = 100 } }\nshoo = { effects = { leave = true } }",
        [knows("net", "shoo")],
        [{}, {}],
        slots=1,
    )
    assert forecast(battle, 0, Option("net", 1)).catch_chance == 1
    events = do(battle, "net") + do(battle, "send_in") + do(battle, "shoo")
    assert (tuple(battle.outcome), battle.outcome.caught, of_kind(events, "fainted")) == (
        (0, "defeat", 2, None),
        (1,),
        [],
    )
    assert events[-1].caught == [1]


def test_a_caught_foe_joins_a_campaigns_party_and_a_summon_does_not(make_pack):

    pack = make_pack(
        """[actions.net]\neffects = [{ summon = "hero" }, { capture = 100 }]
[campaign]\nparty = [{ unit = "hero", actions = "net" }]\nstart = "pond"
[encounters.pond]\nteam = [{ unit = "slime", level = 4 }]"""
    )
    play_through(run := Run.begin(pack.world), "greedy")
    assert [(member.unit.id, member.level) for member in run.party.team] == [("hero", 1), ("slime", 4)]


SECRETS = """[rules]\nsecrets = ["bench", "actions", "gear", "hand"]\ncards = { hand = 1, discards = false }
[traits]\nmail = { slot = "coat", multiply = { damage_taken = 0.3 } }\nrags = { slot = "coat" }
[actions]\nblast = { power = 50 }\nwhack = { power = 4 }"""


def all_that_is_seen(battle):
    seen = battle.observe(0)
    samples = [seen.sample(seed) for seed in range(6)]
    return [
        [(fighter.unit, fighter.stats, fighter.traits, fighter.actions, fighter.piles) for fighter in seen.fighters],
        [seen.forecast(0, option) for option in seen.request.options],
        [(snapshot(sample), sample.roster.scenario) for sample in samples],
        [duelkit.make_agent(name, 1).choose(seen) for name in ("greedy", "search:40")],
    ]


@pytest.mark.parametrize(
    ("one", "another"),
    [
        ([knows("punch"), "slime"], [knows("punch"), {"unit": "hero", "level": 9}]),
        ([knows("punch")], [knows("punch", "blast")]),
        ([knows("punch", gear="mail")], [knows("punch", gear="rags")]),
    ],
)
def test_two_battles_that_differ_in_a_secret_look_alike(arena, one, another):
    battles = [arena(SECRETS, [knows("punch", "whack")], foes, slots=1, first="second") for foes in (one, another)]
    for battle in battles:
        do(battle, "punch")
    assert all_that_is_seen(battles[0]) == all_that_is_seen(battles[1])
    assert [action.id for action in battles[0].observe(0).fighters[1].actions] == ["punch"]


HIDDEN_BENCH = """
[rules]
secrets = ["bench", "actions"]

[traits]
grudge = { name = "Grudge", max_stacks = 9, text = { gained = "{target} bears a Grudge." } }
asleep = { triggers = { on = "before_action", effects = { cancel = true } } }

[actions]
rally = { target = "reserve", effects = [{ apply = "grudge" }, { damage = 7 }] }
blast = { power = 50 }
"""


def test_events_tell_nothing_of_a_foe_that_has_not_been_seen(arena):
    battle = arena(HIDDEN_BENCH, [knows("punch")], [knows("rally"), "slime"], slots=1, first="second")
    happened = do(battle, "rally")
    assert {event.target for event in of_kind(happened, "trait_changed") + of_kind(happened, "damaged")} == {2}
    assert {event.kind for event in battle.observe(0).events} <= {"round_began", "used"}
    assert "trait_changed" in [event.kind for event in battle.observe(1).events]


def test_a_screen_tells_nothing_of_a_foe_that_has_not_been_seen(arena, make_pack):
    battle = arena(HIDDEN_BENCH, [knows("punch")], [knows("rally"), "slime"], slots=1, first="second")
    happened = do(battle, "rally")
    pack = make_pack(f"{HIDDEN_BENCH}\n{DUMMY}")

    def narration(hidden):
        beats = Narrator(pack, battle.opening[0], hidden=hidden).narrate(happened)
        return " ".join(line for beat in beats for line in (beat.text, *beat.details))

    assert "Grudge" in narration(hidden=())
    assert "Grudge" not in narration(hidden=(1,))
    assert "7" not in narration(hidden=(1,))


def test_an_action_that_never_happened_stays_secret(arena):
    battle = arena(HIDDEN_BENCH, [knows("punch")], [knows("blast", traits="asleep")], first="second")
    assert of_kind(do(battle, "blast"), "dropped")[0].action == "blast"
    assert of_kind(battle.observe(0).events, "dropped")[0].action == ""


def test_a_hand_is_secret_and_a_sample_guesses_it(arena):
    battle = arena(SECRETS, [knows("punch", "whack")], [{"deck": {"punch": 1, "blast": 1}}], first="second")
    do(battle, "wait")
    twin, piles = battle.copy(), battle.fighters[1].notes.piles
    twin.fighters[1].notes = twin.fighters[1].notes._replace(piles=piles._replace(hand=piles.draw, draw=piles.hand))
    assert all_that_is_seen(battle) == all_that_is_seen(twin)
    assert {battle.observe(0).sample(seed).fighters[1].notes.piles.hand for seed in range(20)} == {
        ("punch",),
        ("blast",),
    }


def test_powers_one_roll_for_an_area_and_strikes_left_over(arena):
    toml = """[actions]
cube = { power = "2 ** 3" }
huge = { power = "9 ** 9 ** 9 ** round" }
quake = { target = "all_enemies", effects = { damage = "once(roll(1, 40))" } }
flurry = { power = 30, times = 5, retargets = true }"""
    battle = arena(toml, [knows("cube", "huge", "quake", "flurry")], [{}, {}])
    with pytest.raises(duelkit.RuleError, match="overflowed"):
        do(battle.copy(), "huge")
    assert of_kind(do(battle, "cube"), "damaged")[0].amount == 8
    assert len({event.amount for event in of_kind(do(battle, "quake"), "damaged")}) == 1
    targets = [event.target for event in of_kind(do(battle, "flurry", 1), "damaged")]
    assert (len(targets), targets[0], targets[-1]) == (5, 1, 2)


@pytest.mark.parametrize(
    ("toml", "key", "words"),
    [
        ('[actions.a]\neffects = { summon = "slim" }', "summon", "slime"),
        ('[actions.a]\neffects = { damage = 3, to = "field" }', "effects", "only `apply` and `remove`"),
        ("[actions.a]\neffects = { redirect = true }", "redirect", "`targeted`"),
        ('[actions.a]\neffects = { use = "target.hp" }', "use", "where an action is needed"),
        ('[actions.a]\neffects = { heal = 1, to = "giver" }', "to", "only a trigger"),
        ('[actions.a]\nanswers = "stuck"', "answers", "struck"),
        ("[units.a]\ndeck = { pnch = 2 }", "deck.pnch", "punch"),
        ("[units.a]\ndeck = { punch = 501 }", "deck.punch", "500"),
        ('[traits.a]\nits_action = "forced"\n[actions.b]\neffects = { apply = "a" }', "apply", "say which"),
        ('[traits.a]\nabsorbs = true\n[actions.b]\neffects = { apply = "a", to = "field" }', "apply", "only a fighter"),
        ("[traits.a]\nresists = { fier = 0 }\n[types.fire]", "resists.fier", "fire"),
    ],
)
def test_bad_data_gets_a_located_message(make_pack, toml, key, words):
    with pytest.raises(PackError) as raised:
        make_pack(toml)
    (problem,) = raised.value.problems
    assert (key in problem.key, words in problem.message, problem.line > 0) == (True, True, True), problem


def test_a_packs_own_names_win_over_later_ones(make_pack):
    own = """[rules]\nunit_fields = { row = 2 }\naction_fields = { delay = "no" }
[stats]\nhand = { default = 5 }\nhealing = { default = 1 }
[units.old]\nrow = 3\nactions = "swing"
[actions.swing]\ndelay = "yes"\npower = "user.row + user.hand + user.healing * (action.delay == 'yes')"
"""
    assert calc(make_pack(own), "old", "swing", "slime")["expected_damage"] == 9


def test_weather_in_a_slot_is_not_renewed(arena):
    battle = arena(WEATHER, [FORECASTER], [{}])
    do(battle, "shine")
    assert [event.reason for event in of_kind(do(battle, "shine"), "unaffected")] == ["occupied"]


@pytest.mark.parametrize(
    ("user", "target", "chance"), [("", "", 0.5), ("+keen", "", 0.75), ("", "+dim", 0.25), ("+keen", "+dim", 0.5)]
)
def test_an_edge_on_an_attack_is_the_better_of_two_rolls(make_pack, user, target, chance):
    rolled = '[attack]\nroll = "dice(1, 20)"\nat_least = 11'
    pack = make_pack(rolled + "\n[traits]\nkeen = { add = { hit_edge = 1 } }\ndim = { add = { hit_edge_taken = -1 } }")
    assert calc(pack, f"hero{user}", "punch", f"slime{target}")["hit_chance"] == chance


def test_an_action_recharges_by_chance(arena):
    battle, ready = arena("[actions.breath]\npower = 0\nrecharge = 25", [knows("breath", "breath")], [{}]), 0
    while battle.round < 800:
        ready += "breath" in offered(battle)
        battle.choose(battle.request.options[0])
    assert 160 < ready < 240


def test_a_grappler_knows_whom_it_holds(arena):
    toml = """[traits.held]
[actions]
grab = { requires = "givings(user, 'held') < 1", effects = { apply = "held" } }
crush = { target = { where = "gave(user, 'held', target)" }, power = 9 }"""
    battle = arena(toml, [knows("grab", "crush")], [{}, {"traits": "held"}, {}])
    do(battle, "grab", 3)
    assert battle.request.options == (Option("crush", 3),)
