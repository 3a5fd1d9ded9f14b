"""Small pieces of text that several layers write."""

import os
import shlex


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def possessive(name: str) -> str:
    pronouns = {"you": "Your", "us": "Our", "we": "Our", "me": "My", "i": "My", "them": "Their", "they": "Their"}
    return pronouns.get(name.lower(), f"{name}'s")


def command_line(*words: str) -> str:
    """Quoted for this system's shell."""
    if os.name != "nt":
        return shlex.join(words)
    from subprocess import list2cmdline

    return list2cmdline(words)
