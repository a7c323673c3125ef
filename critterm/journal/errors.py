"""The refusals that a caller may want to tell apart."""

from critterm.errors import Refusal


class SaveInUse(Refusal):
    """A running critterm is writing to this save. The DM may take it over."""


class TakenOver(Refusal):
    """Another critterm has taken this save over, so this one writes no more."""


class Unwritable(Refusal):
    """The disk is full or the file is read-only. Nothing was changed, so a retry is safe."""


class Damaged(Refusal):
    """The save cannot be opened as it is, but `critterm repair` can copy what is intact."""


class Newer(Refusal):
    """The save holds something that only a later critterm knows. It is not damage."""


def cause_of(error: OSError) -> str:
    return (error.strerror or "the system refused").lower()
