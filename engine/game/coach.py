"""The solver's answer, and when the table may learn of it."""

from engine.board import Puzzle
from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.bidding import LATE_BID_SECONDS
from engine.game.draft import Draft
from engine.game.events import Solved
from engine.game.rejudging import fingerprint
from engine.game.session import Live
from engine.game.state import Ending, Game, Phase, Round, Shortest
from engine.game.wording import HINT_ASKED
from engine.phrases import say
from engine.rules import Rules

HINT_LEVELS = 3
"""How many moves, which robots, the first move."""


def wanted_search(game: Game) -> tuple[Puzzle, Rules] | None:
    """With the coach off, a round is solved only once it is won, for the history's count of shortest ways."""
    options = game.options
    is_coached = options.show_solution or options.hints or options.length_warning
    rounds = game.rounds[-1:] if is_coached else [played for played in game.rounds[-2:] if played.took_chip]
    unsolved = (played.puzzle for played in rounds if not (played.start.unsure or played.shortest))
    puzzle = next(filter(None, unsolved), None)
    return (puzzle, options.rules) if puzzle else None


def known_shortest(game: Game, live: Live) -> Shortest | None:
    """The answer for the latest round, if it is in. It is still a secret."""
    solved = live.solved
    is_wanted = solved and (solved.puzzle, solved.rules) == wanted_search(game)
    return solved.shortest if solved and is_wanted and solved.puzzle == game.rounds[-1].puzzle else None


def take_solution(draft: Draft, event: Solved) -> None:
    draft.change_live(solved=event)


def reveal(draft: Draft) -> None:
    """Store the answer with its round once that is over. The next chip may have come in the same instant."""
    solved = draft.live.solved
    for played in draft.game.rounds[-2:]:
        if solved is None or played.ending is None or played.shortest or played.start.unsure:
            continue
        late_until = (played.bidding_ended_at or 0) + LATE_BID_SECONDS
        may_get_bid = played.ending is Ending.NO_BID and not played.moved_on and draft.now < late_until
        if (solved.puzzle, solved.rules) == (played.puzzle, draft.game.options.rules) and not may_get_bid:
            draft.change_round(played.id, shortest=solved.shortest)


def hints_given(played: Round) -> int:
    """Hints about a chip or a position that has been corrected since do not count."""
    if played.conditions is None or not played.hints_for:
        return played.hint_level
    is_same_puzzle = played.hints_for == fingerprint(played.puzzle, played.conditions.options.rules)
    return played.hint_level if is_same_puzzle else 0


def decline_hint(draft: Draft, _: commands.DeclineHint) -> None:
    draft.describe(say("No hint is given."))
    draft.change_round(draft.round.id, hint_asked_by=None)


def ask_hint(draft: Draft, command: commands.AskHint) -> None:
    """One player asks and a second agrees. Someone alone needs nobody."""
    game, playing = draft.game, draft.round
    if not game.options.hints:
        raise RefusedError("hints_off", say("Hints are switched off in the settings."))
    if wanted_search(game) is None:
        raise refusals.no_puzzle()
    if hints_given(playing) >= HINT_LEVELS or game.phase not in (Phase.THINKING, Phase.BIDDING):
        raise RefusedError("no_hint", say("There are no more hints in this round."))
    if len(game.present) > 1:
        if command.player is None:
            raise RefusedError("unknown_player", say("Say who asks for the hint."))
        asker = draft.player(command.player)
        if playing.hint_asked_by in (None, asker.id):
            draft.describe(HINT_ASKED.filled(name=asker.name))
            draft.change_round(hint_asked_by=asker.id)
            return
    draft.describe(say("A hint is given."))
    about = fingerprint(playing.puzzle, game.options.rules)
    draft.change_round(hint_level=hints_given(playing) + 1, hints_for=about, hint_asked_by=None)
