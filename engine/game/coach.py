"""The solver's answer, and when the table may learn of it."""

from engine.board import Puzzle
from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.draft import Draft
from engine.game.events import Solved
from engine.game.session import Live
from engine.game.state import Game, Phase, Shortest
from engine.phrases import say
from engine.rules import Rules

HINT_LEVELS = 3
"""How many moves, which robots, the first move."""


def wanted_search(game: Game) -> tuple[Puzzle, Rules] | None:
    options, played = game.options, game.rounds[-1] if game.rounds else None
    if played is None or played.puzzle is None or played.start.unsure or played.shortest:
        return None
    is_used = options.show_solution or options.hints or options.length_warning
    return (played.puzzle, options.rules) if is_used else None


def secret(game: Game, live: Live) -> Shortest | None:
    """The answer for the latest round, if it is in."""
    solved = live.solved
    return solved.shortest if solved and (solved.puzzle, solved.rules) == wanted_search(game) else None


def take_solution(draft: Draft, event: Solved) -> None:
    draft.change_live(solved=event)


def reveal(draft: Draft) -> None:
    shortest = secret(draft.game, draft.live)
    if shortest and draft.game.open_round is None and draft.game.options.show_solution:
        draft.change_round(shortest=shortest)


def ask_hint(draft: Draft, command: commands.AskHint) -> None:
    """One player asks and a second agrees. Someone practising alone needs nobody."""
    game, playing = draft.game, draft.round
    if not game.options.hints:
        raise RefusedError("hints_off", say("Hints are switched off in the settings."))
    if wanted_search(game) is None:
        raise refusals.no_puzzle()
    if playing.hint_level >= HINT_LEVELS or game.phase not in (Phase.THINKING, Phase.BIDDING):
        raise RefusedError("no_hint", say("There are no more hints in this round."))
    if not (game.options.practice and len(game.present) <= 1):
        if command.player is None:
            raise RefusedError("unknown_player", say("Say who asks for the hint."))
        asker = draft.player(command.player)
        if playing.hint_asked_by in (None, asker.id):
            draft.record(say("{name} asks for a hint.", name=asker.name))
            draft.change_round(hint_asked_by=asker.id)
            return
    draft.record(say("A hint is given."))
    draft.change_round(hint_level=playing.hint_level + 1, hint_asked_by=None)
