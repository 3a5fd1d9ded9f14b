import pickle

import pytest
from stories import Walker, campaign, reloaded, said, scene
from support import BASIC, cli, write_pack

import duelkit
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, revive, store
from duelkit.campaign.state.story_state import MetaProgress
from duelkit.campaign.story.compiler import GRAMMAR
from duelkit.campaign.story.interpreter import OUTCOMES
from duelkit.packs.assets.translatable import reworded

TALK = """
Slime: You have {gold} gold, {hero}.
* Pay. [costs 5 gold]
    ~ set trust += 2
    ~ again
* Joke. [once]
    Slime: Ha.
    ~ again
* Leave. [if trust > 1]
~ if trust > 3
    Friends.
~ else if trust > 1
    | So be it: acquaintances.
~ else
    Strangers.
"""


def test_every_outcome_has_its_words_and_its_deed():
    assert {*GRAMMAR, "say"} == set(OUTCOMES)


def test_answers_have_conditions_and_prices_and_can_come_once(make_pack):
    walker = Walker(make_pack(scene(TALK, "inventory = { gold = 7 }\n[variables]\ntrust = 0")))
    assert (walker.lines, walker.answers()) == (["You have 7 gold, You."], {"Pay.": "", "Joke.": ""})
    assert walker.answer("Joke").lines == ["Ha."]
    assert walker.answer("Pay").answers() == {"Pay.": "It costs 5 Gold, and you have 2.", "Leave.": ""}
    with pytest.raises(duelkit.IllegalChoice):
        walker.answer("Pay")
    assert (walker.answer("Leave").lines, walker.result) == (["So be it: acquaintances."], "won")


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("    ", "\u00a0\u00a0"),
        lambda text: text.replace("\n", "  \n\n   "),
        lambda text: text.replace("~ set", "~SET").replace("* ", "*").replace("Slime:", "slime :"),
        lambda text: text.replace("trust > 3", "trust > 3:").replace("[if", "[ If").replace("5 gold", "5 Gold"),
    ],
)
def test_a_script_as_people_type_it(make_pack, retyped):
    walker = Walker(make_pack(scene(retyped(TALK), "inventory = { gold = 7 }\n[variables]\ntrust = 0")))
    assert walker.answer("Pay").answer("Leave").lines == ["So be it: acquaintances."]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("Slme: Hello.", "unknown speaker 'Slme'; did you mean 'Slime'?"),
        ("~ gve tonic", "unknown outcome 'gve'; did you mean 'give'?"),
        ("~ give 2 tonik", "did you mean 'tonic'?"),
        ("~ set trst = 1", "did you mean 'trust'?"),
        ("~ set trust == 1", "write `~ set NAME = FORMULA`"),
        ("Hello. [if trst]", "did you mean 'trust'?"),
        ("Hello, {heor}.", "did you mean 'hero'?"),
        ("    Indented.", "indented, but not under an answer"),
        ("~ else", "needs an `~ if`"),
        ("~ again", "indented under an answer"),
        ("~ retry", "belongs in a `lost` scene"),
        ("~ fight here", "unknown fought encounter"),
        ("~ everyone heel = 3", "did you mean 'heal'?"),
        ('~ everyone apply = "nothing"', "unknown trait"),
        ("~ everyone heal 3", "write an effect as in an action"),
        ("* Gamble. [if chance(50)]", "cannot be used here"),
        ("~ end nowhere", "unknown ending"),
        ("* Pay. [cost 5 gold]", "'[cost 5 gold]' is not read"),
        ("* Ask [if not trust", "is not read"),
        ("Hello. [if trust = 2]", "compare with =="),
    ],
)
def test_a_mistake_in_a_script_is_given_its_line(make_pack, line, complaint):
    text = scene(f"One.\n\n# two\n{line}\n", "[variables]\ntrust = 0")
    with pytest.raises(duelkit.PackError) as caught:
        make_pack(text)
    (problem,) = caught.value.problems
    assert (text.split("\n")[problem.line - 1], complaint in problem.message) == (line, True), problem


def test_outcomes(make_pack):
    script = """
~ give 3 tonic
~ take tonic
~ recruit gnat 4
~ everyone damage = 1
~ leader heal = "user.max_hp"
~ someone apply = "might"
~ play aside
{party_size} of us, {tonic} tonics.
~ dismiss gnat
~ end gone
"""
    more = """[scenes]
aside = "Aside.\\n~ stop\\nNever."
[traits.might]
lasts = "always"
add = { attack = 2 }
[endings.gone]
won = false"""
    walker = Walker(make_pack(scene(script, more)))
    assert [(member.level, member.hp) for member in walker.party.team] == [(1, 10), (4, 1)]
    assert walker.choose("single_out", "", 0).lines == ["Aside.", "2 of us, 2 tonics."]
    assert ([m.stats["attack"] for m in walker.party.team], walker.result, walker.ending) == ([3], "lost", "gone")


def test_a_fight_in_a_scene_comes_back_and_reads_the_story(make_pack):
    more = """[variables]
rage = 0
[actions.fury]
power = "1 + story.rage"
[encounters.ambush]
team = ["slime"]"""
    text = scene("~ set rage = 20\n~ teach fury\n~ fight ambush\nWon. [if won and done('ambush')]\n", more)
    walker = Walker(make_pack(text)).choose("teach", "fury", 0)
    assert walker.battle.choose(duelkit.Option("fury", 1))[-1].kind == "ended"
    assert (walker.fight().lines, walker.result) == (["Won."], "won")


def test_going_elsewhere_keeps_the_spoils(make_pack):
    places = """[encounters]
here = { team = "gnat", won = "~ go there", loot = { find = "gold", count = 9 }, next = "never" }
never = { scene = "Never." }
there = { scene = "{gold} gold." }"""
    assert Walker(make_pack(campaign(places))).fight().lines == ["9 gold."]


def test_a_story_in_a_loop_is_stopped_by_name(make_pack):
    with pytest.raises(duelkit.RuleError, match=r"encounters\.here.* in a loop"):
        Walker(make_pack(scene("~ go here\n")))


@pytest.mark.parametrize(
    ("edited", "lines", "tonics"),
    [
        ("New.\n~ give tonic\nWell?\n* Yes.\n* Perhaps.\n* No.\n", [], 1),
        ("~ give tonic\nWell?\n* Aye.\n* Nay.\n", [], 1),
        ("~ give tonic\nSo?\n* Aye.\n", ["So?"], 2),
    ],
)
def test_a_save_keeps_its_place_in_an_edited_scene_or_starts_it_again(make_pack, edited, lines, tonics):
    saved = StoredRun.model_validate(store(Run.begin(make_pack(scene("~ give tonic\nWell?\n* Yes.\n* No.\n")).world)))
    run = revive(make_pack(scene(edited)).world, saved)
    assert (said(run), run.party.inventory["tonic"], run.decision.kind) == (lines, tonics, "ask")
    assert reloaded(run).story.prompt.say in ("Well?", "So?")


def test_only_what_lasts_always_is_kept_between_runs(make_pack):
    more = '[variables]\nruns = { lasts = "always", announce = "Again!" }\nsteps = 0\n[tiers]\na = {}\nb = {}'
    pack, legacy, lines = (
        make_pack(scene("~ set runs += 1\n~ set steps += 1\n{runs} {steps}\n", more)),
        MetaProgress(),
        [],
    )
    for tier in (0, 1):
        run = Run.begin(pack.world, legacy=legacy, tier=tier)
        legacy = run.legacy_after(legacy)
        lines.append((said(run), [notice.kind for notice in run.notices].count("unlocked"), legacy.tiers))
    assert lines == [(["1 1"], 1, 1), (["2 1"], 0, 2)]


WAY = 'here = { scene = "~ end fine [if key]", next = "last" }\nlast = {}\n'
SHUT_IN = """here = { spots = ["man", "well"], next = "last", only_if = { last = "key" } }
man = { once = true, scene = "* Yes.\\n  ~ set key\\n* No." }
well = {}
last = { scene = "~ end fine" }"""


@pytest.mark.parametrize(
    ("story", "warnings"),
    [
        (WAY.replace('"~ end', '"~ set key\\n~ end'), {}),
        (WAY, {"key]": "'key' is read here and never set", "[endings.fine]": "cannot be reached"}),
        (
            WAY.replace('"~ end fine [if key]', '"~ set key\\n~ end fine [if key > 1]'),
            {"[endings.fine]": "cannot hold"},
        ),
        (WAY.replace('"~ end fine [if key]', '"~ set key += 1\\n~ end fine [if key > 1]'), {}),
        (WAY + 'lost = { scene = "~ set key" }', {"lost =": "no path leads here", "[endings.fine]": "cannot be"}),
        (WAY.replace("last = {}", 'last = { scene = "~ set key", next = "last" }'), {"last =": "no way out"}),
        ('here = { scene = "~ set key\\n~ end fine" }', {"key = 0": "nothing reads it"}),
        ('here = { spots = "man" }\nman = { scene = "~ set key\\n~ end fine [if key]" }', {}),
        (
            WAY.replace('"~ end fine [if key]', '"~ set key\\n~ end fine [if key and tonic]'),
            {"[endings.fine]": "cannot"},
        ),
        (WAY.replace('"~ end', '"~ set key\\nrest 100\\n~ end'), {"here =": "an outcome starts with ~"}),
        (SHUT_IN, {"here =": "no way on, as after answering 'No.'"}),
        (
            'here = { spots = "man" }\nman = { team = "gnat", lost = "~ set key\\n~ end fine [if key]" }',
            {"here =": "no way out"},
        ),
    ],
)
def test_check_finds_a_storys_mistakes(tmp_path, story, warnings):
    text = campaign(f"[variables]\nkey = 0\n[endings.fine]\n[encounters]\n{story}")
    out = cli("check", write_pack(tmp_path / "story", BASIC, text), "--all").out
    found = [line.split(":", 3)[2:] for line in out.splitlines() if "more.toml" in line and "no scenario" not in line]
    assert len(found) == len(warnings), out
    for written, words in warnings.items():
        assert any(written in text.split("\n")[int(line) - 1] and words in message for line, message in found), out


def test_check_plays_the_scenes(tmp_path):
    result = cli("check", write_pack(tmp_path / "story", BASIC, scene("* Share.\n  ~ give (6 / gold) gold\n")))
    assert (result.code, "scene[1]: in play, `(6 / gold)` divided by zero" in result.err) == (1, True), result


OWN_EFFECT = """
from duelkit.scripting import Amount, Effect, damage

class Bite(Effect):
    verb = "bite"
    bite: Amount

    def perform(self, context, amount):
        damage(context, 2 * amount)
"""


@pytest.mark.parametrize(
    "remade",
    [
        lambda pack: pack,
        lambda pack: pickle.loads(pickle.dumps(pack)),
        lambda pack: reworded(pack, str.upper),
        lambda pack: pack.including(pack.units["gnat"]),
    ],
    ids=["as loaded", "in a worker", "translated", "added to"],
)
def test_a_script_can_use_the_packs_own_effect(tmp_path, remade):
    (write_pack(tmp_path, extra=scene("~ everyone bite = 3\nOuch.\n* On.\n")) / "plugin.py").write_text(OWN_EFFECT)
    (hero,) = Walker(remade(duelkit.load(tmp_path, allow_code=True))).party.team
    assert hero.hp == 4
