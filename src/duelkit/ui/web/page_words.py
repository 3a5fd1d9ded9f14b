"""The English texts of the page's own buttons and messages, listed so that they are translated with the game's.

The page is handed the translations once the game has started, and looks them up in `page/words.js`.
"""

from duelkit.support.language import later, tr

WORDS = (
    later("The battle"),
    later("Page"),
    later("Continue"),
    later("Pause, or go back"),
    later("OK"),
    later("Hint"),
    later("Download or load a save"),
    later("Full screen"),
    later("Your save"),
    later("Download"),
    later("Load a file"),
    later("Close"),
    later("Turn your phone on its side to play."),
    later("Try again"),
    later("Copy a link to this run"),
    later("Copied"),
    later("Open the link"),
    later("It is the same file as on a computer. Loading one takes the place of the save here."),
    later("Open a game that keeps a save first."),
    later("This file is too large to be a save."),
    later("The game cannot go on. Its save is as it was at your last choice."),
    later("The seed in this link is no whole number."),
    later("A new one is used instead."),
    later("This browser does not let the page keep anything."),
    later("You can play on, and download your save before you leave."),
    later("This game is open in another tab."),
    later("Nothing is saved here until you close that one."),
)


def translate_page_words() -> dict[str, str]:
    """Return the page's texts in the current language, by their English. Those that stay the same are left out."""
    return {text: tr(text) for text in WORDS if tr(text) != text}
