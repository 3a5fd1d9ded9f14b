"""Finds a campaign's scripts among its tables, and compiles each when it is first needed."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from duelkit.campaign.definitions import Speech, Storybook
from duelkit.campaign.story.compiler import ScriptCompiler, compile_dialogue
from duelkit.campaign.story.steps import SceneScript
from duelkit.engine.base.errors import KeyPath, format_key_path


class Scripts(Mapping[str, SceneScript]):
    """Scripts by id, each compiled when it is first looked up."""

    def __init__(self, compile_functions: Mapping[str, Callable[[], SceneScript]]) -> None:
        self._compile_functions = compile_functions
        self._compiled: dict[str, SceneScript] = {}

    def compile_all(self) -> None:
        """Compile every script now, so that all their mistakes are reported."""
        self._compiled = {script_id: self[script_id] for script_id in self}

    def __getitem__(self, script_id: str) -> SceneScript:
        if script_id not in self._compiled:
            self._compiled[script_id] = self._compile_functions[script_id]()
        return self._compiled[script_id]

    def __contains__(self, script_id: object) -> bool:
        return script_id in self._compile_functions

    def __iter__(self) -> Iterator[str]:
        return iter(self._compile_functions)

    def __len__(self) -> int:
        return len(self._compile_functions)


def written_scripts(storybook: Storybook, compiler: ScriptCompiler) -> Scripts:
    """Collect the scripts that are written in the script language."""
    texts: dict[KeyPath, str] = {
        ("campaign", "scene"): storybook.campaign.scene,
        ("campaign", "lost"): storybook.campaign.lost,
    }
    for place_id, encounter in storybook.encounters.items():
        texts["encounters", place_id, "scene"] = encounter.scene
        texts["encounters", place_id, "won"] = encounter.won
        texts["encounters", place_id, "lost"] = encounter.lost
    for reward_id, reward in storybook.rewards.items():
        texts["rewards", reward_id, "scene"] = reward.scene
    for scene_id, scene in storybook.scenes.items():
        texts["scenes", scene_id, "script"] = scene.script
    return Scripts(
        {format_key_path(path): partial(compiler.compile, text, path) for path, text in texts.items() if text}
    )


def dialogue_scripts(storybook: Storybook) -> Scripts:
    """Collect the lists of plain lines, each as a script of its own.

    A place's `before` is not joined to its `scene`, because that would shift the steps that saves point to.
    """
    dialogues: dict[KeyPath, tuple[Speech, ...]] = {
        ("campaign", "intro"): storybook.campaign.intro,
        ("campaign", "victory"): storybook.campaign.victory,
        ("campaign", "defeat"): storybook.campaign.defeat,
    }
    for place_id, encounter in storybook.encounters.items():
        dialogues["encounters", place_id, "before"] = encounter.before
        dialogues["encounters", place_id, "after"] = encounter.after
    return Scripts(
        {format_key_path(path): partial(compile_dialogue, lines, path) for path, lines in dialogues.items() if lines}
    )
