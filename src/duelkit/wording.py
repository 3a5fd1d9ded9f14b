"""Small pieces of text that several layers write."""

import os
import shlex


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def command_line(*words: str) -> str:
    """Quoted for this system's shell."""
    if os.name != "nt":
        return shlex.join(words)
    from subprocess import list2cmdline

    return list2cmdline(words)
