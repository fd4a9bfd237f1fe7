"""The error that a user can fix."""


class InputError(ValueError):
    """Bad input. `place` names the file and the spot in it ("a.tbf, line 3"), or the option at fault."""

    def __init__(self, place: object, cause: str) -> None:
        # Both go to the base class so that the error can be sent back from a worker process.
        super().__init__(str(place), cause)
        self.place = str(place)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def shown(value: object) -> str:
    """A value from the input, short and printable enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
