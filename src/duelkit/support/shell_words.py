"""Shell quoting, for messages that show a command to type."""

import os
import shlex


def quote_command(*words: str) -> str:
    """Join a command and its arguments into one line, quoted for this system's shell."""
    if os.name != "nt":
        return shlex.join(words)
    from subprocess import list2cmdline  # imported only where it is needed, to keep start-up short

    return list2cmdline(words)
