"""A compiled script: a flat list of steps with jumps between them, so that a position in it is one number."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast
from zlib import crc32

from duelkit.campaign.definitions import Speech
from duelkit.engine.base.errors import KeyPath, format_key_path
from duelkit.engine.base.formulas import CompiledFormula
from duelkit.engine.mechanics.state import CompiledEffect

EFFECT_VERBS = ("everyone", "leader", "someone")  # the outcomes that run a battle's effect on party members


@dataclass
class Step:
    """One instruction of a script.

    `verb` is the word of an outcome, such as `give`, or one of these:

        say       Speak the `Speech` in `more`.
        ask       Offer the answers whose indexes are in `more`. If none can be given, go to `jump`.
        answer    Stand for the answer whose text is in `more`, and which costs `amount` of the thing `what`.
        unless    Go to `jump` unless `amount` is true.
        jump      Go to `jump`.

    For the `EFFECT_VERBS`, `more` is the compiled effect. For `offer`, it is the ids of the rewards.
    """

    verb: str
    line: int
    anchor: str = ""  # names the step in saves; empty only for the jumps that the compiler adds
    what: str = ""  # an id, or the source of an effect
    amount: CompiledFormula | None = None
    when: CompiledFormula | None = None  # the step is passed over unless this holds
    once: bool = False
    jump: int | None = None  # the index of a step; with None, the next step follows
    more: Any = None  # depends on the verb; the properties below read it as what it is

    @property
    def speech(self) -> Speech:
        """The line that a `say` step speaks."""
        return cast(Speech, self.more)

    @property
    def answer_indexes(self) -> list[int]:
        """The indexes in the script of the answers that an `ask` step offers."""
        return cast(list[int], self.more)

    @property
    def answer_text(self) -> str:
        """The words of an `answer` step."""
        return cast(str, self.more)

    @property
    def effect(self) -> CompiledEffect:
        """What a step with one of the `EFFECT_VERBS` does to a member of the party."""
        return cast(CompiledEffect, self.more)

    @property
    def reward_ids(self) -> tuple[str, ...]:
        """The rewards that an `offer` step lets the player choose from."""
        return cast(tuple[str, ...], self.more)


@dataclass
class SceneScript:
    """The steps of one script, and the key of the pack that it was written under."""

    path: KeyPath
    steps: list[Step] = field(default_factory=list)

    @property
    def id(self) -> str:
        """The script's key, such as `encounters.inn.scene`."""
        return format_key_path(self.path)

    @cached_property
    def anchors(self) -> dict[str, int]:
        """The index of each step, by its anchor."""
        return {step.anchor: index for index, step in enumerate(self.steps) if step.anchor}

    @cached_property
    def shape(self) -> int:
        """A checksum of the steps' verbs, which stays the same for as long as lines are only reworded."""
        return crc32(" ".join(step.verb for step in self.steps).encode())

    def first_step_from(self, index: int) -> Step | None:
        """Return the step that runs next from this index, or None if the script is over.

        The jumps that the compiler added are followed at once, because a save cannot name a step with no anchor.
        """
        while index < len(self.steps):
            step = self.steps[index]
            if step.verb != "jump" or step.anchor:
                return step
            index = step.jump or 0
        return None
