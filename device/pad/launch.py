"""Starting the pad with its pen, link and store, and ending it without losing ink."""

import signal
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from ...analysis.engine import Engine
from ...output.files import SaveError, save_atomically
from ...output.formula import Formula
from ...output.plain_link import LinkError, PlainLink, parse_link
from ...recognizer.ink import InkError
from ...recognizer.inkml.writer import write_inkml
from ...recognizer.profile import Profile
from ..cli.streams import complain, emit, emit_line
from ..data_folder import default_folder
from ..example import example_strokes
from ..pen.calibration import Calibration
from ..pen.sources import PenSource, ReplaySource, open_source
from ..profile_folder import ProfileFolder
from .display import OFFSCREEN, NoDisplayError, find_display, has_kivy, open_window
from .learner import Learner
from .replay import Replay
from .session import Message, Session, Tone
from .store import Store, StoreError

LAST_FLUSH_S = 1.0
# Drawing gives up the GIL often, and by default would wait 5 ms each time for a busy engine to hand it back.
SWITCH_INTERVAL_S = 0.0005


def run_pad(
    *,
    engine: Engine,
    profile: Profile,
    pen: str | None,
    link: str | None,
    data: Path | None,
    screenshot: Path | None,
    calibration: Calibration,
) -> int:
    """Run the pad until it is closed, and return the exit status. It fills `profile`, which the engine follows."""
    try:
        return _run(engine, profile, pen, link, Store(data or default_folder()), screenshot, calibration)
    except (InkError, LinkError, NoDisplayError, SaveError, StoreError) as error:
        complain(str(error))
        return 1


def _run(
    engine: Engine,
    profile: Profile,
    pen: str | None,
    link: str | None,
    store: Store,
    screenshot: Path | None,
    calibration: Calibration,
) -> int:
    port = None if link is None else parse_link(link)
    source = None if pen is None else open_source(pen, calibration)
    replay = Replay(source.recording, calibration) if isinstance(source, ReplaySource) else None
    ends_when_settled = screenshot is not None
    try:
        display = find_display()
    except NoDisplayError as error:
        if not pen and not screenshot:
            complain(f"{error}, so here is the MathML of a synthetic example")
            emit_line(Formula(engine.read(example_strokes())).mathml)
            return 0
        if not has_kivy() or not (replay or screenshot):
            raise
        if not screenshot:
            complain(f"{error}, so the recording is replayed unseen and saved in {store.folder}")
        display, ends_when_settled = OFFSCREEN, True
    if not source and not ends_when_settled and display != OFFSCREEN:
        source = open_source(None, calibration)

    with ExitStack() as stack:
        if not replay and not ends_when_settled:
            stack.enter_context(closing(store)).claim_draft()
        open_window(display)
        plain_link = stack.enter_context(closing(PlainLink(port))) if port else None
        session = _open_session(engine, profile, store, plain_link, is_replay=bool(replay))
        try:
            picture = _show(session, source, replay, ends_when_settled)
        finally:
            is_well = _close(session, tells_all=ends_when_settled)
    if screenshot and picture:
        save_atomically(screenshot, picture)
    elif screenshot:
        raise SaveError(f"{screenshot} was not saved: the pad was closed first")
    return 0 if is_well else 1


def _open_session(
    engine: Engine, profile: Profile, store: Store, link: PlainLink | None, *, is_replay: bool
) -> Session:
    """A replay is read in the writer's hand, but changes neither their draft nor their profile."""
    troubles: list[str] = []
    folder = ProfileFolder(store.folder, troubles.append, sets_damage_aside=not is_replay)
    profile.lessons = folder.read().lessons
    learner = None if is_replay else Learner(profile, folder)
    session = Session(engine, store, link, keeps_draft=not is_replay, learner=learner)
    for trouble in troubles:
        complain(trouble)
        session.note = session.note or Message(trouble[0].upper() + trouble[1:], Tone.WAITING)
    return session


def _show(session: Session, pen: PenSource | None, replay: Replay | None, ends_when_settled: bool) -> bytes | None:
    from .app import PadApp

    sys.setswitchinterval(SWITCH_INTERVAL_S)
    app = PadApp(session, pen, time.monotonic, replay=replay, ends_when_settled=ends_when_settled)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: setattr(app, "is_closing", True))
    app.run()
    return app.last_screen


def _close(session: Session, *, tells_all: bool) -> bool:
    """Says what went wrong, and returns whether nothing did. With `tells_all`, nobody has seen the screen."""
    unwritten = session.close()
    tells_all = tells_all or bool(unwritten) or session.has_unstored_lessons
    troubles = [message.text for message in session.messages if message.tone is Tone.TROUBLE and tells_all]
    if unwritten:
        troubles.append("the unsaved ink follows on standard output, as InkML")
    if session.link and not session.link.flush(LAST_FLUSH_S):
        status = session.link.status
        troubles.append(f"{status.waiting} not sent to {status.trouble or session.link.port}")
    for trouble in troubles:
        complain(trouble)
    for draft in unwritten:
        emit(write_inkml(draft.strokes))
    return not troubles
