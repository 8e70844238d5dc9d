"""Joining, leaving, names, seats and handicaps."""

from engine.errors import RefusedError
from engine.game import commands
from engine.game.bidding import withdraw
from engine.game.draft import Draft
from engine.game.state import Player, Round
from engine.phrases import say

MAX_PLAYERS = 20


def join(draft: Draft, command: commands.Join) -> None:
    """Someone who left and types the same name again gets their chips back."""
    game, namesake = draft.game, _namesake(draft, command.name)
    if namesake and namesake.present:
        raise _name_taken(command.name)
    if len(game.present) >= MAX_PLAYERS:
        raise RefusedError("table_full", say("The table is full: {most} players at most.", most=MAX_PLAYERS))
    if namesake:
        draft.change_player(namesake.id, present=True)
        draft.answer["id"] = namesake.id
    else:
        draft.answer["id"] = game.last_player_id + 1
        draft.change(
            players=(*game.players, Player(draft.answer["id"], command.name)),
            last_player_id=draft.answer["id"],
        )
    draft.record(say("{name} joins.", name=command.name))


def rename(draft: Draft, command: commands.Rename) -> None:
    player, namesake = draft.player(command.player), _namesake(draft, command.name)
    if namesake not in (None, player):
        raise _name_taken(command.name)
    draft.change_player(player.id, name=command.name)
    draft.record(say("{old} is now {name}.", old=player.name, name=command.name))


def _namesake(draft: Draft, name: str) -> Player | None:
    return next((p for p in draft.game.players if p.name.casefold() == name.casefold()), None)


def _name_taken(name: str) -> RefusedError:
    return RefusedError("name_taken", say("Someone called {name} is already playing.", name=name))


def leave(draft: Draft, command: commands.Leave) -> None:
    player, playing = draft.player(command.player), draft.game.open_round
    draft.change_player(player.id, present=False, seat=None)
    draft.record(say("{name} leaves.", name=player.name))
    if playing and playing.pressed_by == player.id:
        draft.change_round(pressed_by=None)
    if playing and playing.bid_of(player.id) and all(tried.player != player.id for tried in playing.tries):
        withdraw(draft, player.id)
    if not any(_took_part(player.id, played) for played in draft.game.rounds):
        # A mistyped name must not stay taken, nor count in the history.
        draft.change(players=tuple(other for other in draft.game.players if other.id != player.id))


def _took_part(player: int, played: Round) -> bool:
    return player in (played.winner, played.first_bidder, *(bid.player for bid in played.bids))


def take_seat(draft: Draft, command: commands.TakeSeat) -> None:
    player = draft.player(command.player)
    for other in draft.game.players:
        if other.seat == command.seat:
            draft.change_player(other.id, seat=None)
    draft.change_player(player.id, seat=command.seat)
    draft.record(say("{name} changes seat.", name=player.name))


def set_handicap(draft: Draft, command: commands.SetHandicap) -> None:
    player = draft.player(command.player)
    draft.change_player(player.id, delay=command.delay, extra_moves=command.extra_moves)
    draft.record(say("The handicap of {name} is changed.", name=player.name))
