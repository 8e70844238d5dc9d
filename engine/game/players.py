"""Joining, leaving, names, seats and handicaps."""

from random import Random

from engine.errors import RefusedError
from engine.game import commands
from engine.game.bidding import restore_bid, withdraw_bid
from engine.game.draft import Draft
from engine.game.player_names import name_key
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
        player = namesake
        draft.change_player(player.id, present=True)
        if game.open_round:
            restore_bid(draft, player.id)
    else:
        player = Player(game.last_player_id + 1, command.name, key=new_key(draft, game.last_player_id + 1))
        draft.change(players=(*game.players, player), last_player_id=player.id)
    draft.answer |= {"id": player.id, "key": player.key}
    draft.describe(say("{name} joins.", name=command.name))


def new_key(draft: Draft, player_id: int) -> str:
    return f"{Random(f'{draft.live.seed}-player-{player_id}').getrandbits(48):012x}"


def rename(draft: Draft, command: commands.Rename) -> None:
    player, namesake = draft.player(command.player), _namesake(draft, command.name)
    if namesake not in (None, player) and name_key(command.name) != name_key(player.name):
        raise _name_taken(command.name)
    draft.change_player(player.id, name=command.name)
    draft.describe(say("{old} is now {name}.", old=player.name, name=command.name))


def _namesake(draft: Draft, name: str) -> Player | None:
    return next((p for p in draft.game.players if name_key(p.name) == name_key(name)), None)


def _name_taken(name: str) -> RefusedError:
    return RefusedError("name_taken", say("Someone called {name} is already playing.", name=name))


def leave(draft: Draft, command: commands.Leave) -> None:
    player, playing = draft.player(command.player), draft.game.open_round
    draft.change_player(player.id, present=False, seat=None)
    draft.describe(say("{name} leaves.", name=player.name))
    if playing and playing.pressed_by == player.id:
        draft.change_round(pressed_by=None)
    if playing:
        withdraw_bid(draft, player.id)
    if not any(_took_part(player.id, played) for played in draft.game.rounds):
        # A mistyped name must not stay taken, nor count in the history.
        draft.change(players=tuple(other for other in draft.game.players if other.id != player.id))


def _took_part(player: int, played: Round) -> bool:
    parts = (played.bids, played.withdrawn, played.tries, played.showings)
    return player in (played.winner, played.first_bidder, *(item.player for part in parts for item in part))


def take_seat(draft: Draft, command: commands.TakeSeat) -> None:
    player = draft.player(command.player)
    for other in draft.game.players:
        if other.seat == command.seat:
            draft.change_player(other.id, seat=None)
    draft.change_player(player.id, seat=command.seat)
    draft.describe(say("{name} changes seat.", name=player.name))


def set_handicap(draft: Draft, command: commands.SetHandicap) -> None:
    player = draft.player(command.player)
    draft.change_player(player.id, delay=command.delay, extra_moves=command.extra_moves)
    draft.describe(say("The handicap of {name} is changed.", name=player.name))
