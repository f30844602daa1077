"""A writer's profile: symbols in their own hand, each with what it means. It is stored as InkML."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from .ink import InkError, Stroke
from .inkml.reader import parse_inkml
from .inkml.writer import write_inkml
from .labels import text_of

MAX_LESSONS = 4000
MAX_LESSON_STROKES = 12
MAX_NAME_LENGTH = 16


@dataclass(frozen=True, eq=False)
class Lesson:
    text: str
    strokes: tuple[Stroke, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.text) <= MAX_NAME_LENGTH or not self.text.isprintable() or " " in self.text:
            raise InkError(f"a symbol is 1 to {MAX_NAME_LENGTH} printable characters with no space, not {self.text!r}")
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
        self.lessons = tuple(lessons)
        """Oldest first."""

    def teach(self, lessons: Sequence[Lesson]) -> None:
        """A lesson replaces an earlier one on the same ink."""
        taught = tuple({lesson.ink: lesson for lesson in (*self.lessons, *lessons)}.values())
        if len(taught) > MAX_LESSONS:
            raise InkError(f"a profile holds at most {MAX_LESSONS:,} samples; forget some first")
        self.lessons = taught

    def forget(self, lessons: Iterable[Lesson]) -> None:
        unwanted = set(lessons)
        self.lessons = tuple(lesson for lesson in self.lessons if lesson not in unwanted)

    def to_inkml(self) -> bytes:
        strokes = [stroke for lesson in self.lessons for stroke in lesson.strokes]
        return write_inkml(strokes, [(lesson.text, len(lesson.strokes)) for lesson in self.lessons])


def lessons_in(inkml: bytes) -> list[Lesson]:
    """The innermost trace groups that have a truth annotation, which may be a character or a LaTeX name."""
    document, lessons = parse_inkml(inkml), []
    for group in document.root.iterfind(".//{*}traceGroup"):
        label = (group.findtext("{*}annotation[@type='truth']") or "").strip()
        if label and group.find("{*}traceGroup") is None:
            strokes = tuple(document.strokes[index] for index in document.strokes_in(group))
            lessons.append(Lesson(text_of(label) or label, strokes))
    return lessons
