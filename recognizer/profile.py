"""A writer's profile: symbols in their own hand, each with what it means. It is stored as InkML."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from .ink import InkError, Stroke
from .inkml.elements import annotation_of
from .inkml.reader import parse_inkml
from .inkml.writer import write_inkml
from .labels import text_of

MAX_LESSONS = 4000
MAX_LESSON_STROKES = 12
MAX_NAME_LENGTH = 32


def checked_text(name: object) -> str:
    """The alphabet's text for a character or a LaTeX name, or else the name itself, as that of a new symbol."""
    if isinstance(name, str):
        text = text_of(name) or name
        if 0 < len(text) <= MAX_NAME_LENGTH and text.isprintable() and " " not in text:
            return text
    raise InkError(f"a symbol is 1 to {MAX_NAME_LENGTH} printable characters with no space, not {name!r:.60}")


@dataclass(frozen=True, eq=False)
class Lesson:
    text: str
    strokes: tuple[Stroke, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", checked_text(self.text))
        if not 0 < len(self.strokes) <= MAX_LESSON_STROKES:
            raise InkError(f"a symbol has 1 to {MAX_LESSON_STROKES} strokes, but {self.text} has {len(self.strokes)}")

    @cached_property
    def ink(self) -> frozenset[bytes]:
        return ink_of(self.strokes)


def ink_of(strokes: Iterable[Stroke]) -> frozenset[bytes]:
    """Equal for the same strokes, also after they were stored and read back."""
    return frozenset(stroke.xy.tobytes() for stroke in strokes)


class Profile:
    """`lessons` is only ever replaced whole, so an engine on another thread can share the profile."""

    def __init__(self, lessons: Sequence[Lesson] = ()) -> None:
        self.lessons = _latest_on_each_ink(lessons)
        """Oldest first."""

    def teach(self, lessons: Sequence[Lesson]) -> None:
        """A lesson replaces an earlier one on the same ink."""
        taught = _latest_on_each_ink((*self.lessons, *lessons))
        if len(taught) > MAX_LESSONS:
            raise InkError(f"a profile holds at most {MAX_LESSONS:,} samples; forget some first")
        self.lessons = taught

    def forget(self, lessons: Iterable[Lesson]) -> None:
        """Whatever is known of the ink of these lessons."""
        unwanted = {lesson.ink for lesson in lessons}
        self.lessons = tuple(lesson for lesson in self.lessons if lesson.ink not in unwanted)

    def to_inkml(self) -> bytes:
        strokes = [stroke for lesson in self.lessons for stroke in lesson.strokes]
        return write_inkml(strokes, [(lesson.text, len(lesson.strokes)) for lesson in self.lessons])


def _latest_on_each_ink(lessons: Sequence[Lesson]) -> tuple[Lesson, ...]:
    latest = {lesson.ink: lesson for lesson in lessons}
    return tuple(dict.fromkeys(lesson for lesson in lessons if latest[lesson.ink] is lesson))


def lessons_in(inkml: bytes) -> list[Lesson]:
    """The innermost trace groups that have a truth annotation, which may be a character or a LaTeX name."""
    document, lessons = parse_inkml(inkml), []
    for group in document.root.iterfind(".//{*}traceGroup"):
        label = annotation_of(group, "truth")
        if label and group.find("{*}traceGroup") is None:
            strokes = tuple(document.strokes[index] for index in document.strokes_in(group))
            lessons.append(Lesson(label, strokes))
    return lessons
