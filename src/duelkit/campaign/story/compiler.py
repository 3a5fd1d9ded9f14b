"""Compiles a script, or a list of plain lines, to steps."""

import re
import tomllib
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from pydantic import ValidationError

from duelkit.campaign.definitions import Cast, CastMember, Speech
from duelkit.campaign.story.parser import LineKind, ScriptLine, parse_script
from duelkit.campaign.story.steps import SceneScript, Step
from duelkit.engine.base.errors import KeyPath, find_near_miss, unknown_name_message
from duelkit.engine.base.formulas import CompiledFormula, Scope
from duelkit.engine.base.schema import Definition, explain_validation_error
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.effects import Effects
from duelkit.engine.effects.effect import Effect, compile_effects, registered_effects
from duelkit.engine.mechanics.state import CompiledEffect
from duelkit.support.wording import BLANK_PATTERN


class Argument(Enum):
    """What follows the word of an outcome, with an example of each."""

    NOTHING = auto()  # ~ retry
    ASSIGNMENT = auto()  # ~ set trust += 2
    COUNTED_THING = auto()  # ~ give 2 potion
    AMOUNT = auto()  # ~ rest 50
    EFFECT = auto()  # ~ everyone heal = 20
    UNIT_AND_LEVEL = auto()  # ~ recruit wolf 5
    REWARDS = auto()  # ~ offer tonic, lesson
    ASSET = auto()  # ~ music sad
    ACTION = auto()  # ~ teach fireball
    UNIT = auto()  # ~ dismiss wolf
    PLACE = auto()  # ~ go harbour
    PLACE_WITH_FIGHT = auto()  # ~ fight ambush
    SCENE = auto()  # ~ play gossip
    OPTIONAL_ENDING = auto()  # ~ end crowned


# The argument of each outcome. To add an outcome, give it a row here and one in `systems/outcomes.py`.
OUTCOME_ARGUMENTS = {
    "set": Argument.ASSIGNMENT,
    "give": Argument.COUNTED_THING,
    "take": Argument.COUNTED_THING,
    "rest": Argument.AMOUNT,
    "experience": Argument.AMOUNT,
    "everyone": Argument.EFFECT,
    "leader": Argument.EFFECT,
    "someone": Argument.EFFECT,
    "teach": Argument.ACTION,
    "recruit": Argument.UNIT_AND_LEVEL,
    "dismiss": Argument.UNIT,
    "offer": Argument.REWARDS,
    "upgrade": Argument.NOTHING,
    "thin": Argument.NOTHING,
    "fight": Argument.PLACE_WITH_FIGHT,
    "visit": Argument.PLACE,
    "play": Argument.SCENE,
    "go": Argument.PLACE,
    "end": Argument.OPTIONAL_ENDING,
    "retry": Argument.NOTHING,
    "back": Argument.NOTHING,
    "backdrop": Argument.ASSET,
    "music": Argument.ASSET,
    "sound": Argument.ASSET,
}
# The words that may also follow a `~`, and that compile to jumps.
FLOW_WORDS = ("if", "else", "again", "stop")

# For each argument that is one id, the kind of name that the checker looks it up as.
_KINDS_OF_ID = {
    Argument.ACTION: "action",
    Argument.UNIT: "unit",
    Argument.PLACE: "encounter",
    Argument.PLACE_WITH_FIGHT: "fought encounter",
    Argument.SCENE: "scene",
    Argument.OPTIONAL_ENDING: "ending",
}
# The keys of the scripts that can run after a defeat: `lost` scenes, and the shared scenes that they may play.
_KEYS_AFTER_DEFEAT = ("lost", "script")
_ASSIGNMENT = re.compile(r"(?P<variable>\w+)\s*(?:(?P<operator>[-+]?)=(?!=)\s*(?P<value>.+))?")
_BRANCH = re.compile(r"(?:else\b)?\s*(?:if\b(?P<condition>.*?))?:?", re.IGNORECASE)
_NARRATOR = CastMember(name="", art="")


def compile_dialogue(lines: Iterable[Speech], path: KeyPath) -> SceneScript:
    """Compile a list of plain lines, such as a place's `before`, to a script that speaks each in turn.

    The lines never go through the parser, so a `*`, a `~`, a colon or a bracket in them is just text.
    """
    steps = [Step("say", line=index, anchor=str(index), more=speech) for index, speech in enumerate(lines)]
    return SceneScript(path, steps)


@dataclass(frozen=True)
class ScriptCompiler:
    """Compiles the scripts of one pack, and reports their mistakes to `checker`."""

    checker: Checker
    scope: Scope
    cast: Cast
    effect_compiler: Callable[[], CompileContext]  # a function, so that it is made only if a script has an effect
    effect_classes: Mapping[str, type[Effect]]  # those that the pack's own code defines, by verb

    @cached_property
    def scope_with_dice(self) -> Scope:
        """The scope of the formulas that may roll the run's dice."""
        return replace(self.scope, dice="c.run.dice")

    def compile(self, text: str, path: KeyPath) -> SceneScript:
        """Compile the script that is written under the key `path`."""
        generator = _StepGenerator(self, may_follow_defeat=path[-1] in _KEYS_AFTER_DEFEAT)
        with self.checker.at(*path):
            steps = generator.generate(parse_script(text, self.checker.report))
        return SceneScript(path, steps)


class _WrittenEffects(Definition):
    """A table for validating the effects of an outcome, just as an action's are validated."""

    effects: Effects


class _StepGenerator:
    """Turns the tree of one script's lines into steps.

    A jump forwards is added before its target is known, and is filled in once the steps in between have been added.
    Wherever a method takes `question`, that is the index of the enclosing `ask` step, to which `~ again` jumps.
    """

    def __init__(self, compiler: ScriptCompiler, *, may_follow_defeat: bool) -> None:
        self._compiler = compiler
        self._checker = compiler.checker
        self._may_follow_defeat = may_follow_defeat
        self._steps: list[Step] = []
        self._jumps_to_end: list[Step] = []

    def generate(self, lines: list[ScriptLine]) -> list[Step]:
        """Return the steps of a whole script."""
        self._add_block(lines, question=None)
        self._point_here(self._jumps_to_end)
        return self._steps

    def _add_block(self, lines: list[ScriptLine], question: int | None) -> None:
        """Add sibling lines. Answers in a row make one question, and an `if` takes the `else` lines after it."""
        remaining = deque(lines)
        while remaining:
            line = remaining.popleft()
            if _is_answer(line):
                self._add_question([line, *_pop_while(remaining, _is_answer)])
            elif _keyword(line) == "if":
                self._add_branches([line, *_pop_while(remaining, _is_else)], question)
            else:
                self._add_line(line, question)

    def _add_question(self, answers: list[ScriptLine]) -> None:
        """Add an `ask` step, and then each answer with the lines under it. Every answer goes on after the last."""
        question = len(self._steps)  # the index that the `ask` step is about to get
        first = answers[0]
        ask = Step("ask", first.number, anchor=f"?{first.anchor}", more=[])
        self._steps.append(ask)
        exits = []
        for line in answers:
            ask.answer_indexes.append(len(self._steps))
            answer = self._add_step("answer", line)
            answer.more = self._checked_text(line)
            if "costs" in line.tags:
                answer.what, answer.amount = self._counted_thing(line.tags["costs"], line, may_roll=False)
            self._add_block(line.children, question)
            exits.append(self._add_exit(line))
        self._point_here([ask, *exits])

    def _add_branches(self, branches: list[ScriptLine], question: int | None) -> None:
        """Add an `if` line and the `else if` and `else` lines that follow it."""
        exits = []
        for line in branches:
            condition = _branch_condition(line, is_last=line is branches[-1])
            if condition is None:
                self._report("write `~ if FORMULA`, `~ else if FORMULA` or, last of all, `~ else`", line)
                continue
            if not line.children:
                self._report("indent the lines that hang on this below it", line)
            test = Step("unless", line.number, line.anchor, amount=self._formula(condition, line))
            self._steps.append(test)
            self._add_block(line.children, question)
            exits.append(self._add_exit(line))
            self._point_here([test])
        self._point_here(exits)

    def _add_line(self, line: ScriptLine, question: int | None) -> None:
        """Add a line that stands alone: speech, an outcome, `~ again` or `~ stop`."""
        if line.children:
            self._report("this is indented, but not under an answer or an `~ if`", line.children[0])
        keyword = _keyword(line)
        if line.kind is LineKind.SPEECH:
            self._add_speech(line)
        elif keyword == "else":
            self._report("`~ else` needs an `~ if` just above it", line)
        elif keyword == "again" and question is None:
            self._report("`~ again` needs to be indented under an answer", line)
        elif keyword == "again":
            self._add_step("jump", line).jump = question
        elif keyword == "stop":
            self._jumps_to_end.append(self._add_step("jump", line))
        elif keyword in ("retry", "back") and not self._may_follow_defeat:
            self._report(f"`~ {keyword}` belongs in a `lost` scene", line)
        elif keyword in OUTCOME_ARGUMENTS:
            self._add_outcome(keyword, line)
        else:
            self._report(unknown_name_message("outcome", keyword, [*OUTCOME_ARGUMENTS, *FLOW_WORDS]), line)

    def _add_speech(self, line: ScriptLine) -> None:
        speaker = self._speaker(line)
        text = self._checked_text(line)
        step = self._add_step("say", line)
        step.more = Speech.model_construct(say=text, who=speaker.name, art=speaker.art)

    def _add_outcome(self, verb: str, line: ScriptLine) -> None:
        """Add the step for a line such as `~ give potion`."""
        step = self._add_step(verb, line)
        expected = OUTCOME_ARGUMENTS[verb]
        text = line.text[len(verb) :].strip()
        if text:
            self._fill_in_argument(step, expected, text, line)
        elif expected not in (Argument.NOTHING, Argument.OPTIONAL_ENDING):
            self._report(f"`~ {verb}` needs more: see the outcomes in the guide to adventures", line)

    def _fill_in_argument(self, step: Step, expected: Argument, text: str, line: ScriptLine) -> None:
        """Compile the text after an outcome's word into the fields of its step."""
        match expected:
            case Argument.NOTHING:
                self._report(f"nothing follows `~ {step.verb}`", line)
            case Argument.ASSIGNMENT:
                self._fill_in_assignment(step, text, line)
            case Argument.COUNTED_THING:
                step.what, step.amount = self._counted_thing(text, line)
            case Argument.AMOUNT:
                step.amount = self._formula(text.removesuffix("%"), line)
            case Argument.EFFECT:
                step.what = text
                step.more = self._effect(text, line)
            case Argument.UNIT_AND_LEVEL:
                unit, _, level = text.partition(" ")
                step.what = unit.lower()
                step.amount = self._formula(level or "0", line)  # 0 stands for the party's level
                self._checker.check_name("unit", step.what, line.number)
            case Argument.REWARDS:
                rewards = re.findall(r"[^\s,]+", text.lower())
                known = [reward for reward in rewards if self._checker.check_name("reward", reward, line.number)]
                step.more = tuple(known)
            case Argument.ASSET:
                step.what = text
            case _:
                step.what = text.lower()
                self._checker.check_name(_KINDS_OF_ID[expected], step.what, line.number)

    def _fill_in_assignment(self, step: Step, text: str, line: ScriptLine) -> None:
        """Compile `x = 2`, `x += 2`, `x -= 2` or a bare `x`, which sets it to 1."""
        assignment = _ASSIGNMENT.fullmatch(text)
        if assignment is None:
            self._report("write `~ set NAME = FORMULA`, with =, += or -=", line)
            return
        variable, operator, value = assignment.groups()
        self._checker.check_name("story variable", variable, line.number)
        if operator:
            value = f"{variable} {operator} ({value})"
        step.what = variable
        step.amount = self._formula(value or "1", line)

    def _add_step(self, verb: str, line: ScriptLine) -> Step:
        """Add a step with the line's `[if]` and `[once]` tags, and return it for the caller to fill in."""
        is_answer = verb == "answer"
        condition = None
        if "if" in line.tags:
            # An answer's condition is read whenever the answers are listed, so it must give the same result each time.
            condition = self._formula(line.tags["if"], line, may_roll=not is_answer)
        if "costs" in line.tags and not is_answer:
            self._report("only an answer, which starts with *, can have a price", line)
        step = Step(verb, line.number, line.anchor, when=condition, once="once" in line.tags)
        self._steps.append(step)
        return step

    def _add_exit(self, line: ScriptLine) -> Step:
        """Add the jump that leaves an answer's or a branch's block. Its target is filled in later."""
        step = Step("jump", line.number)
        self._steps.append(step)
        return step

    def _point_here(self, jumps: Iterable[Step]) -> None:
        """Make these steps jump to whichever step is added next."""
        for step in jumps:
            step.jump = len(self._steps)

    def _speaker(self, line: ScriptLine) -> CastMember:
        """Return who speaks a line, which is the narrator if it names nobody. An unknown name is reported."""
        cast = self._compiler.cast
        if line.speaker and line.speaker.lower() not in cast:
            message = f"unknown speaker {line.speaker!r}"
            if similar := find_near_miss(line.speaker, cast):
                message += f"; did you mean {cast[similar].name!r}?"
            self._report(f"{message} (add it to [speakers], or start the narrator's line with |)", line)
        return cast.get(line.speaker.lower(), _NARRATOR)

    def _checked_text(self, line: ScriptLine) -> str:
        """Return the words of a line, after reporting any `{blank}` in them that cannot be filled."""
        if not line.text:
            self._report("this line has no words", line)
        for blank in BLANK_PATTERN.finditer(line.text):
            self._checker.check_name("blank", blank[1], line.number)
        return line.text

    def _counted_thing(self, text: str, line: ScriptLine, *, may_roll: bool = True) -> tuple[str, CompiledFormula]:
        """Compile `potion`, `2 potion` or `(gold / 2) gold` to the thing's id and a formula for how many."""
        count, _, name = text.rpartition(" ")
        thing = name.lower()
        self._checker.check_name("item or gear", thing, line.number)
        return thing, self._formula(count or "1", line, may_roll=may_roll)

    def _formula(self, source: str, line: ScriptLine, *, may_roll: bool = True) -> CompiledFormula:
        """Compile a formula that is written on a line. Unless it `may_roll`, it cannot use dice."""
        scope = self._compiler.scope_with_dice if may_roll else self._compiler.scope
        return self._checker.compile_in_scope(scope, source, line.number, label="story")

    def _effect(self, text: str, line: ScriptLine) -> CompiledEffect | None:
        """Compile TOML that is written like an action's `effects`. A single effect may go without its braces."""
        value = text if text.startswith(("[", "{")) else f"{{ {text} }}"
        try:
            table = tomllib.loads(f"effects = {value}")
            with registered_effects(self._compiler.effect_classes):
                effects = _WrittenEffects.model_validate(table).effects
        except ValidationError as error:
            for _, message in explain_validation_error(error):
                self._report(message, line)
            return None
        except (ValueError, RecursionError):
            self._report('write an effect as in an action, such as heal = 20 or apply = "blessed"', line)
            return None
        compile_context = self._compiler.effect_compiler()
        with compile_context.at(*self._checker.path, line.number):
            return compile_effects(effects, compile_context, "effects")

    def _report(self, message: str, line: ScriptLine) -> None:
        self._checker.report(message, line.number)


def _keyword(line: ScriptLine) -> str:
    """Return the first word after a line's `~`, in lower case, or an empty string for any other kind of line."""
    if line.kind is not LineKind.OUTCOME:
        return ""
    return re.split(r"[\s:(]", line.text, maxsplit=1)[0].lower()


def _is_answer(line: ScriptLine) -> bool:
    return line.kind is LineKind.ANSWER


def _is_else(line: ScriptLine) -> bool:
    return _keyword(line) == "else"


def _pop_while(lines: deque[ScriptLine], belongs: Callable[[ScriptLine], bool]) -> list[ScriptLine]:
    """Remove and return the lines at the front that pass a test."""
    popped = []
    while lines and belongs(lines[0]):
        popped.append(lines.popleft())
    return popped


def _branch_condition(line: ScriptLine, *, is_last: bool) -> str | None:
    """Return the formula of an `if`, an `else if` or an `else`, or None if the line is malformed."""
    branch = _BRANCH.fullmatch(line.text)
    if branch is None or line.tags:
        return None
    is_plain_else = branch["condition"] is None
    if is_plain_else and not is_last:
        return None
    return branch["condition"] or "1"
