"""Commands as a user would type them."""

import os
import shlex


def command_line(*words: str) -> str:
    """Quoted for this system's shell."""
    if os.name != "nt":
        return shlex.join(words)
    from subprocess import list2cmdline

    return list2cmdline(words)
