"""The table has the last word: on a try, on whose it was, and on a chip. Each ruling only changes a fact."""

from dataclasses import replace

from engine.errors import InputError, RefusedError
from engine.game import commands, lifecycle, refusals
from engine.game.demonstration import rule_on_current
from engine.game.draft import Draft
from engine.game.outcome import ruled_verdict, work_out
from engine.game.rounds import is_untouched
from engine.game.state import Asking, Awarded, Phase, Question, Round, Ruling, ShowingRecord, Try
from engine.game.wording import CHIP_GOES_TO
from engine.phrases import say
from engine.verdict import Outcome


def decide(draft: Draft, command: commands.Decide) -> None:
    playing, ruling = draft.game.open_round, Ruling.COUNTS if command.success else Ruling.FAILED
    draft.describe(ruled_verdict(ruling).message)
    means_current = (
        playing and command.of_round in (None, playing.id) and command.attempt in (None, len(playing.tries))
    )
    if playing and playing.current and means_current:
        rule_on_current(draft, ruling)
        return
    rounds = [r for r in draft.game.rounds if r.tries and command.of_round in (None, r.id)]
    if command.of_round is None and playing and not playing.tries and draft.game.phase is not Phase.THINKING:
        rounds = []  # Once bidding has begun, this is too easily meant for the try to come.
    if not rounds or (command.attempt or 0) >= len(rounds[-1].tries):
        raise RefusedError("no_try", say("There is no try to decide."))
    index = -1 if command.attempt is None else command.attempt
    if rounds[-1].tries[index].outcome is not (Outcome.SUCCESS if command.success else Outcome.FAILURE):
        played = draft.any_round(rounds[-1].id)
        draft.change_round(played.id, awarded=None)
        _rule(draft, played.id, _record_of(played, played.tries[index]), success=command.success)
        _reopen_if_lost(draft, played.id)


def _record_of(played: Round, attempt: Try) -> ShowingRecord:
    record = played.record(attempt.showing)
    assert record is not None
    return record


def _rule(draft: Draft, round_id: int, record: ShowingRecord, *, success: bool) -> None:
    """A ruling that agrees with the referee is not kept, so overruling twice gives back the first verdict."""
    draft.put_record(round_id, record, is_try=True, ruling=None)
    wanted = Outcome.SUCCESS if success else Outcome.FAILURE
    tries = work_out(draft.any_round(round_id)).tries
    if not any(tried.showing == record.id and tried.outcome is wanted for tried in tries):
        ruling = Ruling.COUNTS if success else Ruling.FAILED
        draft.put_record(round_id, record, is_try=True, ruling=ruling)


def _reopen_if_lost(draft: Draft, round_id: int) -> None:
    """If a win is taken away and only the next chip has happened since, the other bidders get their tries."""
    game, played = draft.game, draft.any_round(round_id)
    later = [r for r in game.rounds if r.id > round_id]
    is_open_again = played.took_chip and work_out(replace(played, moved_on=False)).ending is None
    if is_open_again and later and later[0] is game.open_round and is_untouched(later[0]):
        draft.change(rounds=game.rounds[:-1])
        draft.change_round(moved_on=False)
        draft.change_live(used_chip=later[0].chip)


def award(draft: Draft, command: commands.Award) -> None:
    played = draft.any_round(command.of_round)
    if command.played and command.player is not None and played.ending is None and is_untouched(played):
        raise RefusedError("not_played", say("Nobody has played that round yet."))
    if command.player is None:
        draft.describe(say("The chip goes back to the pile."))
        draft.change_round(played.id, awarded=Awarded())
        return
    draft.describe(CHIP_GOES_TO.filled(name=draft.player(command.player).name))
    draft.change_round(played.id, awarded=None)
    worked_out = work_out(draft.any_round(played.id))
    shown = [*(q.attempt for q in worked_out.questions if not q.optional), *worked_out.tries]
    ways = [attempt for attempt in shown if attempt.outcome is not Outcome.FAILURE]
    if ways:
        # The way that was shown is theirs, so the history and their place follow the chip.
        way = max(ways, key=lambda attempt: (attempt.outcome is Outcome.SUCCESS, attempt.begun_at))
        record = replace(_record_of(played, way), player=command.player, replaces_try=True)
        _rule(draft, played.id, record, success=True)
    if work_out(draft.any_round(played.id)).winner != command.player:
        draft.change_round(played.id, awarded=Awarded(command.player))


def answer(draft: Draft, command: commands.Answer) -> None:
    if command.player is None and command.yes is None:
        raise InputError("missing_field", say("Answer with a name, or with yes or no."))
    if command.question == lifecycle.goal_question(draft.game):
        lifecycle.answer_goal(draft, accept=bool(command.yes))
        return
    asked = (
        (played, q) for played in draft.game.rounds for q in played.questions if q.id == command.question
    )
    played, question = next(asked, (None, None))
    if played is None or question is None:
        raise refusals.too_slow(draft.before)
    _answer_about_showing(draft, played, question, command)
    _reopen_if_lost(draft, played.id)


def _answer_about_showing(draft: Draft, played: Round, question: Question, command: commands.Answer) -> None:
    record = _record_of(played, question.attempt)
    if command.player is not None:
        draft.describe(say("That was {name}.", name=draft.player(command.player).name))
        record = replace(record, player=command.player)
    if question.code is Asking.UNSURE_VERDICT and command.yes is not None:
        draft.describe(ruled_verdict(Ruling.COUNTS if command.yes else Ruling.FAILED).message)
        _rule(draft, played.id, record, success=command.yes)
    elif command.yes is False:
        is_restart = question.code is Asking.MAY_RESTART
        draft.describe(say("The second showing does not count.") if is_restart else say("That was no try."))
        draft.put_record(played.id, record, is_try=False)
    elif question.code is Asking.WHO and command.player is None:
        raise InputError("missing_field", say("Say whose try it was."))
    elif question.code is Asking.MAY_RESTART and command.yes:
        draft.describe(say("The second showing counts."))
        player = question.attempt.player if command.player is None else command.player
        draft.put_record(played.id, record, player=player, is_try=True, replaces_try=True)
    else:
        draft.describe(say("That was a try."))
        draft.put_record(played.id, record, is_try=question.code is Asking.WAS_TRY or record.is_try)
