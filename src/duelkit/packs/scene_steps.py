"""Looks through the compiled steps of a campaign's scenes, for the tools that list or check what a scene says."""

from collections.abc import Iterator
from typing import NamedTuple

from duelkit.campaign.story.steps import Step
from duelkit.campaign.world import World
from duelkit.engine.base.errors import KeyPath


class SceneText(NamedTuple):
    """A text that a scene shows: a line that is spoken, or an answer that the player may choose."""

    path: KeyPath
    text: str
    is_narration: bool  # whether it is a line that has no speaker


def scene_steps(world: World) -> Iterator[tuple[KeyPath, Step]]:
    """Yield every step of every scene, after the key path of its line."""
    for script in world.scripts.values():
        for step in script.steps:
            yield (*script.path, step.line), step


def scene_texts(world: World) -> Iterator[SceneText]:
    """Yield every text that the scenes show, in the order that they are written."""
    for path, step in scene_steps(world):
        if step.verb == "answer":
            yield SceneText(path, step.answer_text, is_narration=False)
        elif step.verb == "say":
            yield SceneText(path, step.speech.say, is_narration=not step.speech.who)
