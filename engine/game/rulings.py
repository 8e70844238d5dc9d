"""The table has the last word on a try and on a chip."""

from dataclasses import replace

from engine.errors import RefusedError
from engine.game import commands
from engine.game.draft import Cue, Draft
from engine.game.rounds import close_round, fix_goal, left_by, require_in_pile, require_spare_chip
from engine.game.state import Ending, Phase, Round
from engine.game.tries import conclude, moves_so_far
from engine.moves import Move, Reason
from engine.phrases import say
from engine.verdict import Outcome, Verdict


def decide(draft: Draft, command: commands.Decide) -> None:
    playing = draft.game.open_round
    means_current = (
        playing and command.of_round in (None, playing.id) and command.attempt in (None, len(playing.tries))
    )
    if playing and playing.current and means_current:
        verdict = _ruling(command.success, moves_so_far(draft.game, draft.live))
        draft.record(verdict.message)
        conclude(draft, verdict)
        return
    rounds = [r for r in draft.game.rounds if r.tries and command.of_round in (None, r.id)]
    if command.of_round is None and playing and not playing.tries and draft.game.phase is not Phase.THINKING:
        rounds = []  # Once bidding has begun, this is too easily meant for the try to come.
    if not rounds or (command.attempt or 0) >= len(rounds[-1].tries):
        raise RefusedError("no_try", say("There is no try to decide."))
    _overrule(
        draft,
        rounds[-1],
        len(rounds[-1].tries) - 1 if command.attempt is None else command.attempt,
        command.success,
    )


def _ruling(success: bool, moves: tuple[Move, ...]) -> Verdict:
    if success:
        return Verdict(
            Outcome.SUCCESS, Reason.TABLE_DECIDED, say("The table says that the try counts."), moves
        )
    return Verdict(Outcome.FAILURE, Reason.TABLE_DECIDED, say("The table says that the try failed."), moves)


def _overrule(draft: Draft, played: Round, index: int, success: bool) -> None:
    tried = played.tries[index]
    if tried.verdict is None or (tried.verdict.outcome is Outcome.SUCCESS) == success:
        return
    verdict = _ruling(success, tried.verdict.moves)
    draft.record(verdict.message)
    draft.change_round(played.id, tries=(*played.tries[:index], replace(tried, verdict=verdict)))
    if success:
        _set_winner(draft, played, tried.player, Ending.UNNAMED if tried.player is None else Ending.WON)
        draft.effects.append(Cue.WIN)
        return
    draft.effects.append(Cue.FAULT)
    later = [r for r in draft.game.rounds if r.id > played.id]
    if any(r.bids or r.tries or r.winner for r in later) or draft.game.ended_early:
        _set_winner(draft, played, None, Ending.ALL_FAILED)
    else:
        # Nothing has happened since but the next chip, so the other bidders still get their tries.
        draft.change(rounds=tuple(r for r in draft.game.rounds if r.id <= played.id), phase=Phase.RESETTING)
        draft.change_round(ending=None, winner=None, shortest=None)
        draft.change(retired=draft.game.retired - {played.chip})


def award(draft: Draft, command: commands.Award) -> None:
    rounds = [r for r in draft.game.rounds if command.of_round in (None, r.id)]
    if not rounds:
        raise RefusedError("no_round", say("There is no such round."))
    if command.player is None:
        draft.record(say("The chip goes back to the pile."))
        _set_winner(draft, rounds[-1], None, Ending.SKIPPED)
    else:
        draft.record(say("The chip goes to {name}.", name=draft.player(command.player).name))
        _set_winner(draft, rounds[-1], command.player, Ending.WON)
        draft.effects.append(Cue.WIN)


def _set_winner(draft: Draft, played: Round, winner: int | None, ending: Ending) -> None:
    if played.ending is None:
        close_round(draft, ending, winner)
        return
    if winner is not None and played.winner is None:
        playing = draft.game.open_round
        if playing and playing.chip and playing.chip == played.chip and not playing.bids:
            close_round(draft, Ending.SKIPPED)
        elif playing and playing.chip and playing.chip == played.chip:
            raise RefusedError("round_in_play", say("That chip is being played again."))
        if played.chip:
            require_in_pile(draft.game, played.chip)
        require_spare_chip(draft.game)
        fix_goal(draft)
    draft.change_round(played.id, winner=winner, ending=ending)
    if ending is Ending.WON and played.ending is Ending.ALL_FAILED and played.id == draft.game.round_id:
        draft.change(position=left_by(draft.game.rounds[-1]))
