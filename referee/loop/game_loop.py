"""The one thread that runs the game. Buttons, phones and the camera only put events in its inbox."""

import logging
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from threading import Condition, Thread

from engine.errors import OWN_FAULT, FaultError, RefereeError
from engine.game import events
from engine.game.commands import Request
from engine.game.session import Session, resume
from engine.game.timers import next_alarm
from engine.game.transition import Result, handle
from engine.game.view import view
from engine.notation import Json
from engine.phrases import say
from referee.journal import Answered, Journal
from referee.loop.clock_checkpoints import ClockCheckpoints
from referee.loop.inbox import Inbox, Posted, Reply

HEARTBEAT_SECONDS = 0.5
ANSWERS_KEPT = 2000
REPLY_SECONDS = 20
REVISIONS_A_RUN = 10**8

Follower = Callable[[events.Event, Session, Result], None]
"""Told of each event, the session before it and what came of it, on the game's thread. It must not wait."""

log = logging.getLogger(__name__)


class GameLoop:
    def __init__(
        self, inbox: Inbox, journal: Journal, followers: Sequence[Follower], surroundings: Callable[[], Json]
    ) -> None:
        """`surroundings` gives what the state says besides the game, such as how the camera is doing."""
        self.clock, self.post = inbox.clock, inbox.post
        self._inbox, self._journal = inbox, journal
        self._followers, self._surroundings = followers, surroundings
        steps, answered = journal.latest_game()
        self._checkpoints = ClockCheckpoints(journal)
        play_time = self._checkpoints.play_time_after(steps[-1]) if steps else 0.0
        self.session = resume(steps, self.clock(), secrets.randbits(48), play_time)
        self._answers: OrderedDict[str, Json | RefereeError] = OrderedDict(answered[-ANSWERS_KEPT:])
        # Revisions rise across restarts too. The wall clock covers a journal that was lost.
        first = max(journal.note("revision", 0), int(time.time() * 1000))
        journal.set_note("revision", first + REVISIONS_A_RUN).result()
        self._published: tuple[int, Session, Json] = first, self.session, {}
        self._changed = Condition()
        self._thread = Thread(target=self._run, name="game", daemon=True)

    def start(self) -> None:
        self._take(Posted(events.Started(), self.clock()))
        self._thread.start()

    def stop(self) -> None:
        if self._thread.is_alive():
            self._inbox.close()
            self._thread.join()

    def submit(self, request: Request) -> Json:
        """Return once the step is on the disk, or the disk has failed. Raises the refusal."""
        reply = Reply()
        self.post(request, reply)
        try:
            answer = reply.result(REPLY_SECONDS)
        except TimeoutError:
            raise FaultError("not_running", say("The referee does not answer. Try again.")) from None
        if isinstance(answer, RefereeError):
            raise answer.with_traceback(None)
        try:
            saved = self._journal.written().result(REPLY_SECONDS)
        except TimeoutError:
            saved = False
        return {**answer, "saved": saved}

    def state(self) -> Json:
        revision, session, surroundings = self._published
        return {**view(session, self.clock()), **surroundings, "revision": revision}

    def wait_for_change(self, revision: int, timeout: float) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._published[0] > revision, timeout)
            return self._published[0]

    def _run(self) -> None:
        while True:
            alarms = (next_alarm(self.session), self._checkpoints.next_due(self.session))
            waits = [alarm - self.clock() for alarm in alarms if alarm is not None]
            posted = self._inbox.take(max(min([*waits, HEARTBEAT_SECONDS]), 0.001))
            if posted is None:
                return
            try:
                self._take(posted)
            except Exception:
                log.exception("The table failed over %r; the game goes on.", posted.event)
                if posted.reply:
                    posted.reply.set_result(FaultError("internal_error", OWN_FAULT))

    def _take(self, posted: Posted) -> None:
        before, alarm = self.session, next_alarm(self.session)
        is_news = alarm is not None and alarm <= posted.at
        if is_news and not isinstance(posted.event, events.Tick):
            self._apply(events.Tick(), posted.at)
        request_id = posted.event.request_id if isinstance(posted.event, Request) else None
        outcome = self._answers.get(request_id) if request_id else None
        if outcome is None:
            outcome = self._apply(posted.event, posted.at, request_id)
            is_news = is_news or self._changes_view(posted, before)
        if request_id:
            self._answers[request_id] = outcome
            while len(self._answers) > ANSWERS_KEPT:
                self._answers.popitem(last=False)
        self._checkpoints.write_if_due(self.session)
        self._publish(is_news)
        if posted.reply:
            posted.reply.set_result(outcome)

    def _changes_view(self, posted: Posted, before: Session) -> bool:
        """A revision for an answer that is kept secret would tell how long the search took."""
        if isinstance(posted.event, events.Solved):
            return view(before, posted.at) != view(self.session, posted.at)
        is_quiet = events.Tick | events.JudgedUntil | events.SurroundingsChanged | Request
        return (
            self.session.log != before.log
            or self.session.game != before.game
            or not isinstance(posted.event, is_quiet)
        )

    def _apply(self, event: events.Event, at: float, request_id: str | None = None) -> Json | RefereeError:
        before = self.session
        try:
            result = handle(before, event, at)
        except RefereeError as refusal:
            return refusal.with_traceback(None)
        except Exception:
            log.exception("The game could not take %r, and is unchanged.", event)
            return FaultError("internal_error", say("The referee could not do that. Nothing has changed."))
        self.session = result.session
        for follow in self._followers:
            try:
                follow(event, before, result)
            except Exception:
                log.exception("A part of the table failed; the game goes on.")
        if result.step:
            self._journal.append(result.step, Answered(request_id, result.answer) if request_id else None)
        return result.answer

    def _publish(self, is_news: bool) -> None:
        revision, _, shown = self._published
        surroundings = {**self._surroundings(), "saved": self._journal.saved}
        with self._changed:
            self._published = revision + (is_news or surroundings != shown), self.session, surroundings
            if self._published[0] != revision:
                self._changed.notify_all()
