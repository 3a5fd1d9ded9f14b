"""Compiles a script to a flat list of steps, so that a place in it is one number."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from zlib import crc32

from pydantic import ValidationError

from duelkit.campaign.definitions import Speech
from duelkit.campaign.story.parser import ANSWER, SAY, ScriptLine, read_lines
from duelkit.engine.base.errors import KeyPath, dotted, near_miss, unknown
from duelkit.engine.base.formulas import Compiled, Scope
from duelkit.engine.base.schema import Definition, explain
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.effects import Effects
from duelkit.engine.effects.effect import Effect, compile_effects, knowing
from duelkit.support.wording import BLANK

# What follows each outcome's word. A word of the grammar is a kind of name, or one of these shapes.
GRAMMAR = {
    "set": "assignment",
    "give": "counted",
    "take": "counted",
    "rest": "amount",
    "experience": "amount",
    "everyone": "effect",
    "leader": "effect",
    "someone": "effect",
    "teach": "action",
    "recruit": "recruit",
    "dismiss": "unit",
    "offer": "rewards",
    "upgrade": "",
    "thin": "",
    "fight": "encounter",
    "visit": "encounter",
    "play": "scene",
    "go": "encounter",
    "end": "ending?",
    "retry": "",
    "back": "",
    "backdrop": "word",
    "music": "word",
    "sound": "word",
}
FLOW_WORDS = ("if", "else", "again", "stop")
_ASSIGNMENT = re.compile(r"(\w+)\s*(?:([-+]?)=(?!=)\s*(.+))?")


@dataclass
class Step:
    """`verb` is an outcome, or say, ask, answer, unless or jump. With no `jump`, the next step follows."""

    verb: str
    line: int
    anchor: str = ""
    what: str = ""  # an id, or a text
    amount: Compiled | None = None
    when: Compiled | None = None
    once: bool = False
    jump: int | None = None
    more: Any = None  # an ask's answers, a speech, a deed, or a list of rewards


@dataclass
class SceneScript:
    path: KeyPath
    steps: list[Step] = field(default_factory=list)

    @property
    def id(self) -> str:
        return dotted(self.path)

    @cached_property
    def anchors(self) -> dict[str, int]:
        return {step.anchor: index for index, step in enumerate(self.steps) if step.anchor}

    @cached_property
    def shape(self) -> int:
        """The same for as long as only the words of its lines change."""
        return crc32(" ".join(step.verb for step in self.steps).encode())

    def landing(self, index: int) -> Step | None:
        """The step that is really run next from here; None at the end."""
        while index < len(self.steps) and (step := self.steps[index]).verb == "jump" and not step.anchor:
            index = step.jump or 0
        return self.steps[index] if index < len(self.steps) else None


class _Deed(Definition):
    effects: Effects


@dataclass(frozen=True)
class ScriptCompiler:
    """What every script of a pack is compiled with. `cast` has each speaker's name and art, by small letters."""

    check: Checker
    scope: Scope
    cast: Mapping[str, tuple[str, str]]
    linker: Callable[[], CompileContext]
    verbs: Mapping[str, type[Effect]]

    @cached_property
    def drawing(self) -> Scope:
        return replace(self.scope, dice="c.run.dice")

    def compile(self, text: str, *path: str) -> SceneScript:
        script = SceneScript(path)
        with self.check.at(*path):
            compiler = _Compiler(self, script.steps, may_rewind=path[-1] in ("lost", "script"))
            compiler.block(read_lines(text, self.check.report), asking=None)
        for step in script.steps:
            if step.verb == "stop":
                step.verb, step.jump = "jump", len(script.steps)
        return script


class _Compiler:
    def __init__(self, hand: ScriptCompiler, steps: list[Step], may_rewind: bool) -> None:
        self.hand, self.check, self.steps, self.may_rewind = hand, hand.check, steps, may_rewind

    def formula(self, source: str, line: ScriptLine, draws: bool = True) -> Compiled:
        scope = self.hand.drawing if draws else self.hand.scope
        return self.check.compiled(scope, source, line.number, label="story")

    def add(self, verb: str, line: ScriptLine) -> Step:
        when = self.formula(line.tags["if"], line, draws=verb != "answer") if "if" in line.tags else None
        if "costs" in line.tags and verb != "answer":
            self.check.report("only an answer, which starts with *, can have a price", line.number)
        self.steps.append(Step(verb, line.number, line.anchor, when=when, once="once" in line.tags))
        return self.steps[-1]

    def jump_out(self, line: ScriptLine) -> Step:
        self.steps.append(Step("jump", line.number))
        return self.steps[-1]

    def block(self, lines: list[ScriptLine], asking: int | None) -> None:
        left = lines[::-1]
        while left:
            group = [left.pop()]
            if group[0].mark == ANSWER:
                while left and left[-1].mark == ANSWER:
                    group.append(left.pop())
                self.question(group)
            elif _word(group[0]) == "if":
                while left and _word(left[-1]) == "else":
                    group.append(left.pop())
                self.branches(group, asking)
            else:
                self.single(group[0], asking)

    def question(self, answers: list[ScriptLine]) -> None:
        at, exits = len(self.steps), []
        self.steps.append(ask := Step("ask", answers[0].number, f"?{answers[0].anchor}", more=[]))
        for line in answers:
            ask.more.append(len(self.steps))
            step = self.add("answer", line)
            step.more = self.text(line)
            if "costs" in line.tags:
                step.what, step.amount = self.counted(line.tags["costs"], line, draws=False)
            self.block(line.inner, asking=at)
            exits.append(self.jump_out(line))
        for step in (ask, *exits):
            step.jump = len(self.steps)

    def branches(self, lines: list[ScriptLine], asking: int | None) -> None:
        exits = []
        for line in lines:
            words = re.fullmatch(r"(?:else\b)?\s*(?:if\b(.*?))?:?", line.text, re.IGNORECASE)
            if words is None or line.tags or (words[1] is None and line is not lines[-1]):
                self.check.report("write `~ if FORMULA`, `~ else if FORMULA` or, last of all, `~ else`", line.number)
                continue
            if not line.inner:
                self.check.report("indent the lines that hang on this below it", line.number)
            test = Step("unless", line.number, line.anchor, amount=self.formula(words[1] or "1", line))
            self.steps.append(test)
            self.block(line.inner, asking)
            exits.append(self.jump_out(line))
            test.jump = len(self.steps)
        for step in exits:
            step.jump = len(self.steps)

    def single(self, line: ScriptLine, asking: int | None) -> None:
        if line.inner:
            self.check.report("this is indented, but not under an answer or an `~ if`", line.inner[0].number)
        verb = _word(line)
        if line.mark == SAY:
            name, art = self.speaker(line)
            self.add(SAY, line).more = Speech.model_construct(say=self.text(line), who=name, art=art)
        elif verb == "else" or (verb == "again" and asking is None):
            wanted = "an `~ if` just above it" if verb == "else" else "to be indented under an answer"
            self.check.report(f"`~ {verb}` needs {wanted}", line.number)
        elif verb in ("again", "stop"):
            self.add("jump" if verb == "again" else verb, line).jump = asking
        elif verb in ("retry", "back") and not self.may_rewind:
            self.check.report(f"`~ {verb}` belongs in a `lost` scene", line.number)
        elif verb in GRAMMAR:
            self.outcome(self.add(verb, line), line.text[len(verb) :].strip(), line)
        else:
            self.check.report(unknown("outcome", verb, [*GRAMMAR, *FLOW_WORDS]), line.number)

    def speaker(self, line: ScriptLine) -> tuple[str, str]:
        if line.speaker and line.speaker.lower() not in self.hand.cast:
            close = near_miss(line.speaker, self.hand.cast)
            hint = f"unknown speaker {line.speaker!r}" + (
                f"; did you mean {self.hand.cast[close][0]!r}?" if close else ""
            )
            advice = "add it to [speakers], or start the narrator's line with |"
            self.check.report(f"{hint} ({advice})", line.number)
        return self.hand.cast.get(line.speaker.lower(), ("", ""))

    def text(self, line: ScriptLine) -> str:
        if not line.text:
            self.check.report("this line has no words", line.number)
        for blank in BLANK.finditer(line.text):
            self.check.known("blank", blank[1], line.number)
        return line.text

    def counted(self, text: str, line: ScriptLine, draws: bool = True) -> tuple[str, Compiled]:
        amount, _, thing = text.rpartition(" ")
        self.check.known("item or gear", thing.lower(), line.number)
        return thing.lower(), self.formula(amount or "1", line, draws)

    def outcome(self, step: Step, rest: str, line: ScriptLine) -> None:
        check, number = self.check, line.number
        match shape := GRAMMAR[step.verb]:
            case "" if rest:
                check.report(f"nothing follows `~ {step.verb}`", number)
            case "" | "ending?" if not rest:
                pass
            case _ if not rest:
                check.report(f"`~ {step.verb}` needs more: see the outcomes in the guide to adventures", number)
            case "assignment" if parts := _ASSIGNMENT.fullmatch(rest):
                step.what = parts[1]
                check.known("story variable", step.what, number)
                step.amount = self.formula(f"{parts[1]} {parts[2]} ({parts[3]})" if parts[2] else parts[3] or "1", line)
            case "assignment":
                check.report("write `~ set NAME = FORMULA`, with =, += or -=", number)
            case "counted":
                step.what, step.amount = self.counted(rest, line)
            case "amount":
                step.amount = self.formula(rest.removesuffix("%"), line)
            case "effect":
                step.what, step.more = rest, self.deed(rest, number)
            case "recruit":
                unit, _, level = rest.partition(" ")
                step.what, step.amount = unit.lower(), self.formula(level or "0", line)
                check.known("unit", step.what, number)
            case "rewards":
                names = re.findall(r"[^\s,]+", rest.lower())
                step.more = tuple(name for name in names if check.known("reward", name, number))
            case "word":
                step.what = rest
            case _:
                step.what = rest.lower()
                check.known("fought encounter" if step.verb == "fight" else shape.rstrip("?"), step.what, number)

    def deed(self, text: str, number: int) -> Any:
        """Written as in an action's `effects`, where the braces of a single one may be left out."""
        try:
            written = tomllib.loads(f"effects = {text}" if text[0] in "[{" else f"effects = {{ {text} }}")
            with knowing(self.hand.verbs):
                effects = _Deed.model_validate(written).effects
        except ValidationError as error:
            for _, message in explain(error):
                self.check.report(message, number)
        except (ValueError, RecursionError):
            self.check.report('write an effect as in an action, such as heal = 20 or apply = "blessed"', number)
        else:
            link = self.hand.linker()
            with link.at(*self.check.path, number):
                return compile_effects(effects, link, "effects")
        return None


def _word(line: ScriptLine) -> str:
    return "" if line.mark in (SAY, ANSWER) else re.split(r"[\s:(]", line.text, maxsplit=1)[0].lower()
