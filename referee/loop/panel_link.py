"""Between the game and the panel: presses and holds go in, sounds, speech and lights come out."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from gettext import NullTranslations

from engine.errors import RefusedError
from engine.game import events
from engine.game.buttons import hold_meaning, may_shut_down
from engine.game.draft import Cue
from engine.game.session import Session
from engine.game.state import Phase
from engine.game.transition import Result
from engine.game.turns import shown_now
from engine.notation import Json
from engine.verdict import Outcome
from hardware.panel import Count, Display, Held, Hold, Hourglass, Panel, Paused, Press, Sound, Status

_STATUS = {
    "none": Status.READY,
    "ready": Status.READY,
    "starting": Status.STARTING,
    "no_board": Status.NO_BOARD,
}


class PanelLink:
    def __init__(
        self,
        make_panel: Callable[[Callable[[Press | Held], None]], Panel],
        translations: NullTranslations,
        post: Callable[[events.Event], None],
        shut_down: Callable[[], None],
        camera_state: Callable[[], str],
    ) -> None:
        self._post, self._shut_down, self._camera_state = post, shut_down, camera_state
        self.cues: deque[Json] = deque(maxlen=8)
        """The latest sounds, for a screen that plays them too."""
        self.speech: deque[Json] = deque(maxlen=8)
        """The latest sentences, for a screen that says them too."""
        self._translations = translations
        self._presses: dict[int | None, Press] = {}
        self._meanings: dict[Press, events.Hold] = {}
        self._held: Press | None = None
        self.panel = make_panel(self._take)

    def _take(self, event: Press | Held) -> None:
        if isinstance(event, Press):
            self._meanings.pop(self._presses.get(event.seat, event), None)
            self._presses[event.seat] = event
            self._post(events.Pressed(event.seat))
        elif event.hold is Hold.LONG:
            self._post(events.Held(events.Hold.SHUT_DOWN))
            with suppress(RefusedError):  # It is in the log, and the button has nobody to tell.
                self._shut_down()
        elif meaning := self._meanings.get(event.press):
            self._held = event.press
            self._post(events.Held(meaning))

    def follow(self, event: events.Event, before: Session, result: Result) -> None:
        for effect in result.effects:
            if isinstance(effect, Cue):
                self.panel.play(Sound(effect.value))
                self.cues.append({"id": self.cues[-1]["id"] + 1 if self.cues else 1, "sound": effect.value})
            else:
                self.panel.speak(effect.render(self._translations))
                self.speech.append({"id": self.speech[-1]["id"] + 1 if self.speech else 1, "message": effect})
        self.panel.show(display(result.session))
        if isinstance(event, events.Pressed) and (press := self._presses.get(event.seat)):
            self._arm(press, before, result.session)
        elif (
            isinstance(event, events.Held)
            and event.meaning is not events.Hold.SHUT_DOWN
            and self._held
            and may_shut_down(result.session.game)
        ):
            self.panel.arm(self._held, Hold.LONG)
        status = _STATUS.get(self._camera_state(), Status.NO_CAMERA)
        # A sound in mid-round could be taken for the hourglass or a fault.
        self.panel.signal(status, sound=result.session.game.open_round is None)

    def _arm(self, press: Press, before: Session, after: Session) -> None:
        """A press that bids never cancels its own hourglass, nor shuts down, however long the hand rests."""
        holds = []
        if meaning := hold_meaning(before.game, after.live.time):
            self._meanings[press] = meaning
            holds.append(Hold.SHORT)
        is_bid = before.game.phase is Phase.THINKING and not before.game.paused
        if may_shut_down(before.game) and not is_bid:
            holds.append(Hold.LONG)
        self.panel.arm(press, *holds)


def display(session: Session) -> Display | None:
    game, live = session.game, session.live
    if game.open_round and (hourglass := game.open_round.hourglass):
        seconds = game.options.hourglass_seconds
        if game.paused:
            return Paused(hourglass.ends_at - live.time, seconds)
        return Hourglass(live.origin + hourglass.ends_at, seconds)
    tries = game.rounds[-1].tries if game.rounds else ()
    shown = shown_now(game, live) or (tries[-1] if tries else None)
    if shown is None or not (shown.moves or game.current_try):
        return None
    return Count(len(shown.moves), fault=shown.outcome is Outcome.FAILURE)
