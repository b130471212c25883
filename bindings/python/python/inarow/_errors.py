"""The exceptions, one for each of the protocol's codes that can arise here."""


class Error(Exception):
    """A call has failed, and has changed nothing. `code` is the protocol's, such as `occupied`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class ArgumentError(Error, TypeError, ValueError):
    """`syntax`: an argument has the wrong name, type or form."""


class OutOfRangeError(Error, ValueError):
    """`out-of-range`: a number is outside its range, or a cell is off the board."""


class RulesError(Error, ValueError):
    """`bad-size` or `bad-rule`: there is no such game."""


class OptionError(Error, ValueError):
    """`bad-option`: there is no such option, value or encoding, or no book is open."""


class PositionError(Error, ValueError):
    """`bad-position`: the position is invalid, or no move is left to search."""


class IllegalMoveError(Error):
    """`occupied`, `forbidden` or `opening`: the rules refuse the action."""


class GameOverError(Error):
    """`game-over`: the game has ended."""


class NoGameError(Error):
    """`no-game`: no game has been started."""


class HistoryError(Error):
    """`nothing-to-undo` or `nothing-to-redo`: the line does not go that far."""


class FileError(Error):
    """`file`: a file cannot be read or written, or cannot hold the game."""


_CLASSES: dict[str, type[Error]] = {
    "syntax": ArgumentError,
    "out-of-range": OutOfRangeError,
    "bad-size": RulesError,
    "bad-rule": RulesError,
    "bad-option": OptionError,
    "bad-position": PositionError,
    "occupied": IllegalMoveError,
    "forbidden": IllegalMoveError,
    "opening": IllegalMoveError,
    "game-over": GameOverError,
    "no-game": NoGameError,
    "nothing-to-undo": HistoryError,
    "nothing-to-redo": HistoryError,
    "file": FileError,
}


def error(code: str, message: str) -> Error:
    return _CLASSES[code](code, message)
