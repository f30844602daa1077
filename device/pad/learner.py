"""Turns the writer's corrections into lessons, and takes a lesson back with its correction."""

from collections.abc import Callable
from functools import partial

from ...analysis.live import Draft
from ...recognizer.ink import Stroke
from ...recognizer.profile import MAX_LESSON_STROKES, Lesson, Profile
from ..profile_folder import ProfileFolder

_Label = tuple[str, tuple[Stroke, ...]]


class Learner:
    """`profile` is the one that the engine follows."""

    def __init__(self, profile: Profile, folder: ProfileFolder) -> None:
        self._profile = profile
        self._folder = folder

    def follow(self, before: Draft, after: Draft, store_soon: Callable[[Callable[[], None]], None]) -> None:
        """A label that goes while its ink stays was a mistake; one that goes with its ink was not.

        Raises InkError if the profile is full.
        """
        old, new, on_board = _labels(before), _labels(after), set(after.strokes)
        withdrawn = [Lesson(*label) for label in old if label not in new and on_board.issuperset(label[1])]
        picked = [Lesson(*label) for label in new if label not in old]
        if withdrawn:
            self._profile.forget(withdrawn)
            store_soon(partial(self._folder.withdraw, withdrawn))
        if picked:
            self._profile.teach(picked)
            store_soon(partial(self._folder.pick, picked))


def _labels(draft: Draft) -> dict[_Label, None]:
    """As an ordered set."""
    return dict.fromkeys(
        (pin.text, tuple(draft.strokes[index] for index in pin.strokes))
        for pin in draft.pins
        if pin.text and len(pin.strokes) <= MAX_LESSON_STROKES
    )
