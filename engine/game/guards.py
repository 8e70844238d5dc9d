"""Checks on a command: that it answers what its sender saw, and what it would cost the table."""

import zlib

from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.options import PLAYABLE
from engine.game.session import Session
from engine.game.state import Game, Phase, Round
from engine.phrases import Phrase, say, say_count
from engine.pieces import CHIPS
from engine.verdict import Outcome


def scene(game: Game) -> str:
    """Names what the screens offer to decide. Bids, moves and players coming or going leave it alone."""

    def decided(played: Round) -> object:
        tries = [(tried.player, tried.outcome, tried.awaits_robots) for tried in played.all_tries]
        return played.id, played.hourglass is None, tries, played.ending, played.winner

    text = repr((game.number, game.phase, game.paused, [decided(played) for played in game.rounds[-2:]]))
    return f"{zlib.crc32(text.encode()):08x}"


def require_fresh(session: Session, request: commands.Request) -> None:
    if request.scene not in (None, scene(session.game)) or request.step not in (None, session.step_number):
        raise refusals.too_slow(session)
    if request.round not in (None, session.game.round_id):
        raise refusals.stale_round()


def require_chips_add_up(before: Game, after: Game) -> None:
    """A ruling on an earlier round must not hand out a chip that has been won or retired since."""
    for played in after.rounds:
        was = before.round(played.id)
        if not played.took_chip or was is None or (was.took_chip and was.chip == played.chip):
            continue
        others = [r for r in after.rounds if r.id != played.id and r.took_chip]
        if played.chip and played.chip in after.retired:
            raise refusals.chip_retired(played.chip)
        if played.chip and any(other.chip == played.chip for other in others):
            raise refusals.chip_already_won(played.chip)
        playing = after.open_round
        if playing and playing.chip and playing.chip == played.chip:
            raise RefusedError("round_in_play", say("That chip is being played again."))
        if len(others) + len(after.retired) >= len(CHIPS):
            raise refusals.no_chips_left()


def require_no_loss(before: Game, after: Game, command: commands.Command) -> None:
    """For a request with `ask_first`. The page asks with the refusal's words, and sends it again without."""
    if loss := _loss(before, after, command):
        raise RefusedError("confirm", loss)


def _loss(before: Game, after: Game, command: commands.Command) -> Phrase | None:
    if after.number != before.number:
        if before.phase is Phase.FINISHED or not before.rounds or not isinstance(command, commands.NewGame):
            return None
        return say_count(
            "This game would be left unfinished after {count} round.",
            "This game would be left unfinished after {count} rounds.",
            len(before.rounds),
        )
    playing = before.open_round
    is_won_in_play = playing is not None and (now := after.round(playing.id)) is not None and now.took_chip
    if after.phase is Phase.FINISHED and before.phase is not Phase.FINISHED and not is_won_in_play:
        names = ", ".join(player.name for player in after.players if player.id in after.winners)
        if names:
            return say("This would end the game, won by {names}.", names=names)
        return say("This would end the game, with no winner.")
    if len(after.rounds) < len(before.rounds):
        return say("The round that has begun since would be taken back.")
    if isinstance(command, commands.Decide | commands.Answer | commands.CorrectBid | commands.Correct):
        for played in before.rounds:
            changed, winner = after.round(played.id), before.player(played.winner)
            ways = [tried.showing for tried in played.tries if tried.outcome is Outcome.SUCCESS]
            kept = {tried.showing for tried in changed.tries} if changed else set()
            if winner and changed and changed.winner != winner.id and not (ways and ways[0] in (None, *kept)):
                return say("{name} would lose the chip that they won afterwards.", name=winner.name)
    picks_preset = isinstance(command, commands.SetOptions) and "rules" in command.settings
    if picks_preset and before.options.rules not in (*PLAYABLE.values(), after.options.rules):
        return say("Your house rules would be replaced.")
    return None
