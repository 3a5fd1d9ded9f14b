"""Scripts: how they are read, played, saved and checked."""

import json
import pickle

import pytest
from stories import Walker, campaign, reloaded, scene, spoken_lines
from support import BASIC_PACK, cli, write_pack

import duelkit
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, dump_run, restore_run
from duelkit.campaign.story.compiler import OUTCOME_ARGUMENTS
from duelkit.campaign.systems.outcomes import OUTCOMES
from duelkit.packs.assets.translatable import translated_pack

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
GOLD_AND_TRUST = "inventory = { gold = 7 }\n[variables]\ntrust = 0"


def test_every_outcome_in_the_grammar_has_a_handler():
    assert {*OUTCOME_ARGUMENTS, "say"} == set(OUTCOMES)


def test_answers_have_conditions_and_prices_and_can_come_once(make_pack):
    walker = Walker(make_pack(scene(TALK, GOLD_AND_TRUST)))
    assert walker.lines == ["You have 7 gold, You."]
    assert walker.refusals() == {"Pay.": "", "Joke.": ""}

    walker.answer("Joke")
    assert walker.lines == ["Ha."]

    walker.answer("Pay")
    assert walker.refusals() == {"Pay.": "It costs 5 Gold, and you have 2.", "Leave.": ""}
    with pytest.raises(duelkit.IllegalChoice):
        walker.answer("Pay")

    walker.answer("Leave")
    assert walker.lines == ["So be it: acquaintances."]
    assert walker.run.result == "won"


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
def test_a_script_is_read_however_it_is_spaced_and_capitalised(make_pack, retyped):
    walker = Walker(make_pack(scene(retyped(TALK), GOLD_AND_TRUST)))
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
    assert text.split("\n")[problem.line - 1] == line
    assert complaint in problem.message


def test_outcomes_change_the_party_its_things_and_the_ending(make_pack):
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
    assert [member.level for member in walker.party.team] == [1, 4]
    assert [member.hp for member in walker.party.team] == [10, 1]

    walker.choose("single_out", who=0)
    assert walker.lines == ["Aside.", "2 of us, 2 tonics."]
    assert [member.stats["attack"] for member in walker.party.team] == [3]
    assert walker.run.result == "lost"
    assert walker.run.ending == "gone"


def test_a_fight_in_a_scene_comes_back_and_reads_the_story(make_pack):
    more = """[variables]
rage = 0
[actions.fury]
power = "1 + story.rage"
[encounters.ambush]
team = ["slime"]"""
    text = scene("~ set rage = 20\n~ teach fury\n~ fight ambush\nWon. [if won and done('ambush')]\n", more)
    walker = Walker(make_pack(text)).choose("teach", "fury", 0)
    events = walker.battle.choose(duelkit.Option("fury", 1))
    assert events[-1].kind == "ended"
    walker.fight()
    assert walker.lines == ["Won."]
    assert walker.run.result == "won"


DIALOGUE = """intro = "Intro."
scene = "Opening."
victory = "Victory."
defeat = "Defeat."
experience = 5
[encounters.here]
before = "Before."
scene = "Scene."
team = "FOE"
after = "After."
won = "Won."
"""


def test_lists_of_lines_and_scripts_are_played_in_order(make_pack):
    walker = Walker(make_pack(campaign(DIALOGUE.replace("FOE", "gnat"))))
    assert walker.lines == ["Intro.", "Opening.", "Before.", "Scene."]
    walker.fight()
    assert walker.lines == ["After.", "Won.", "Victory."]
    assert [notice.kind for notice in walker.run.notices] == ["speech", "experience", "speech", "speech"]
    assert walker.run.result == "won"


def test_the_defeat_lines_are_played_before_the_run_is_lost(make_pack):
    walker = Walker(make_pack(campaign(DIALOGUE.replace("FOE", "ogre")))).fight()
    assert walker.lines == ["Defeat."]
    assert walker.run.result == "lost"


def test_a_list_of_lines_is_never_read_as_a_script(make_pack):
    lines = ["* Sighs.", "~ give tonic", "Slime: Hello.", "# One", "| Two", "Maybe. [if nothing]", "  {unknown}"]
    walker = Walker(make_pack(campaign(f"[encounters.here]\nbefore = {json.dumps(lines)}")))
    assert walker.lines == lines


def test_a_list_of_lines_is_translated(make_pack):
    pack = make_pack(campaign('[encounters.here]\nbefore = { say = "Hello.", who = "Slime" }'))
    (notice,) = Walker(translated_pack(pack, str.upper)).run.notices
    assert notice.speech.say == "HELLO."
    assert notice.speech.who == "SLIME"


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
    original = make_pack(scene("~ give tonic\nWell?\n* Yes.\n* No.\n"))
    saved = StoredRun.model_validate(dump_run(Run.begin(original.world)))
    run = restore_run(make_pack(scene(edited)).world, saved)
    assert spoken_lines(run) == lines
    assert run.party.inventory["tonic"] == tonics
    assert run.decision.kind == "ask"
    assert reloaded(run).story.prompt.say in ("Well?", "So?")


def test_only_what_lasts_always_is_kept_between_runs(make_pack):
    more = '[variables]\nruns = { lasts = "always", announce = "Again!" }\nsteps = 0'
    world = make_pack(scene("~ set runs += 1\n~ set steps += 1\n{runs} {steps}\n", more)).world

    first_run = Run.begin(world)
    assert spoken_lines(first_run) == ["1 1"]
    assert [notice.kind for notice in first_run.notices].count("unlocked") == 1
    assert first_run.lasting_variables == {"runs": 1}

    second_run = Run.begin(world, unlocks=first_run.variables)
    assert spoken_lines(second_run) == ["2 1"]
    assert "unlocked" not in [notice.kind for notice in second_run.notices]


WAY = 'here = { scene = "~ end fine [if key]", next = "last" }\nlast = {}\n'
SHUT_IN = """here = { spots = ["man", "well"], next = "last", only_if = { last = "key" } }
man = { once = true, scene = "* Yes.\\n  ~ set key\\n* No." }
well = {}
last = { scene = "~ end fine" }"""


def warnings_in(check_output, toml):
    """Return each warning about the story's file as a pair: the line of TOML that it points to, and its message."""
    found = []
    for line in check_output.splitlines():
        if "more.toml" in line and "no scenario" not in line:
            line_number, message = line.split(":", 3)[2:]
            found.append((toml.split("\n")[int(line_number) - 1], message))
    return found


# Each expected warning is a piece of the line that it points to, with a piece of its message.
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
    output = cli("check", write_pack(tmp_path / "story", BASIC_PACK, text), "--all").out
    found = warnings_in(output, text)
    assert len(found) == len(warnings), output
    for part_of_line, part_of_message in warnings.items():
        assert any(part_of_line in line and part_of_message in message for line, message in found), output


def test_check_plays_the_scenes(tmp_path):
    result = cli("check", write_pack(tmp_path / "story", BASIC_PACK, scene("* Share.\n  ~ give (6 / gold) gold\n")))
    assert result.code == 1
    assert "scene[1]: in play, `(6 / gold)` divided by zero" in result.err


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
        lambda pack: translated_pack(pack, str.upper),
        lambda pack: pack.with_definitions(pack.units["gnat"]),
    ],
    ids=["as loaded", "in a worker", "translated", "added to"],
)
def test_a_script_can_use_the_packs_own_effect(tmp_path, remade):
    folder = write_pack(tmp_path, extra=scene("~ everyone bite = 3\nOuch.\n* On.\n"))
    (folder / "plugin.py").write_text(OWN_EFFECT)
    pack = remade(duelkit.load(folder, allow_code=True))
    (hero,) = Walker(pack).party.team
    assert hero.hp == 4
