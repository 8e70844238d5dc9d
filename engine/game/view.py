"""The game as pages and programs see it. The field names are public. Sentences stay `Phrase`s."""

from engine.game import coach
from engine.game.bidding import can_cancel, can_take_extra_minute, seconds_to_correct, wait_to_bid
from engine.game.guards import scene
from engine.game.lifecycle import goal_question
from engine.game.notices import notices
from engine.game.options import options_json
from engine.game.places import learn_places
from engine.game.position import displaced, present_position
from engine.game.session import Live, Session
from engine.game.state import Game, Question, Round, Shortest, Try
from engine.game.timers import try_ends_at
from engine.game.turns import is_followed, late_bids_are_open, shown_now
from engine.game.undo import to_redo, to_undo
from engine.game.wording import goal_message, question_message
from engine.moves import Move, paths
from engine.notation import Json, board_json, chip_json, goal_json, move_json, robots_json


def view(session: Session, now: float) -> Json:
    game, live, time = session.game, session.live, session.time(now)
    playing = game.open_round
    position = playing.start if playing else present_position(game, live)
    hourglass = playing and playing.hourglass
    closed = [played for played in game.rounds if played.ending]
    undone = to_undo(session.steps)
    is_being_tried = playing and playing.current and playing.current.showing
    return {
        "phase": game.phase,
        "paused": game.paused,
        "scene": scene(game),
        "step": session.step_number,
        "game": game.number,
        "round": game.round_id,
        "round_number": len(game.rounds),
        "players": _players(game, time),
        "winners": list(game.winners),
        "chips_to_win": game.chips_to_win,
        "chips_left": game.chips_left,
        "pile": [chip_json(chip) for chip in game.pile],
        "retired": [chip_json(chip) for chip in sorted(game.retired)],
        "settings": options_json(game.options),
        "board": position.board and board_json(position.board),
        "robots": robots_json(position.robots),
        "unsure": sorted(position.unsure),
        "displaced": robots_json(displaced(game, live)) if playing and not is_being_tried else {},
        "chip": chip_json(playing.chip if playing else None),
        "target": goal_json(playing.goal) if playing and playing.goal else None,
        "round_seconds": playing and round(time - playing.opened_at, 3),
        "seconds_left": round(max(0.0, hourglass.ends_at - time), 3) if hourglass else None,
        "extra_minute": bool(hourglass and hourglass.extra),
        "opening_wanted": bool(playing and playing.pressed_at is not None),
        "pressed_by": playing and playing.pressed_by,
        "first_bidder": playing and playing.first_bidder,
        "bids": _bids(playing, live, time) if playing else [],
        "agreed": sorted(playing.agreed) if playing else [],
        "can_cancel": can_cancel(game),
        "can_take_extra_minute": can_take_extra_minute(game),
        "late_bids_open": late_bids_are_open(game),
        "tries": [_try_json(playing, tried) for tried in playing.tries] if playing else [],
        "current_try": _current_try(game, live, time),
        "showing": _showing(game, live),
        "questions": _questions(game),
        "hint": _hint(game, live),
        "hint_asked_by": playing and playing.hint_asked_by,
        "last_round": round_json(game, closed[-1]) if closed else None,
        "notices": [
            {**n._asdict(), "actions": list(n.actions), "chip": chip_json(n.chip)}
            for n in notices(game, live, time)
        ],
        "log": [{"message": step.note, "by": step.by} for step in reversed(session.log)],
        "undo": undone[0].note if undone else None,
        "redo": to_redo(session),
    }


def _players(game: Game, time: float) -> list[Json]:
    """Someone who has left stays listed only while they hold chips."""
    places = learn_places(game.places, game.rounds)
    return [
        {
            "id": player.id,
            "key": player.key,
            "name": player.name,
            "chips": game.chips_of(player.id),
            "won": [{"round": r.id, "chip": chip_json(r.chip)} for r in game.rounds if r.winner == player.id],
            "present": player.present,
            "seat": player.seat,
            "place": places.get(player.id),
            "delay": player.delay,
            "extra_moves": player.extra_moves,
            "wait_seconds": round(wait_to_bid(game, player, time), 3),
        }
        for player in game.players
        if player.present or game.chips_of(player.id)
    ]


def _bids(playing: Round, live: Live, time: float) -> list[Json]:
    return [
        {
            "player": bid.player,
            "moves": bid.moves,
            "late": bid.late,
            "tried": playing.has_tried(bid.player),
            "correction_seconds": round(max(0.0, seconds_to_correct(bid, live, time)), 3),
        }
        for bid in playing.bids
    ]


def _current_try(game: Game, live: Live, time: float) -> Json | None:
    current, ends_at = game.current_try and shown_now(game, live), try_ends_at(game)
    if current is None:
        return None
    return {
        **_try_json(game.rounds[-1], current),
        "followed": is_followed(game, live) and not (current.tapped or (current.verdict and current.bid)),
        "seconds_left": None if ends_at is None else round(max(0.0, ends_at - time), 3),
    }


def _showing(game: Game, live: Live) -> Json | None:
    """The camera's open showing, while it is no try."""
    showing, played = live.showing, game.last_round
    if showing is None or played is None or played.record(showing.id) is None:
        return None
    if any(attempt.showing == showing.id for attempt in played.all_tries):
        return None
    return _try_json(played, Try(None, None, showing.begun_at, showing.moves, showing=showing.id))


def _questions(game: Game) -> list[Json]:
    asked = [_question(game, played, question) for played in game.rounds for question in played.questions]
    if goal := goal_question(game):
        about_nothing: Json = {
            **dict.fromkeys(("round", "round_number", "board", "robots", "chip", "target", "try")),
            "players": [],
            "likely": 0,
            "optional": False,
        }
        asked.append({"id": goal, "code": "new_goal", "message": goal_message(game), **about_nothing})
    return asked


def _question(game: Game, played: Round, question: Question) -> Json:
    present = [player.id for player in game.present]
    likely = [player for player in question.likely if player in present]
    bidders = [bid.player for bid in played.bids if bid.player in present]
    return {
        "id": question.id,
        "code": question.code,
        "message": question_message(game, played, question),
        **_start_json(game, played),
        "try": _try_json(played, question.attempt),
        "players": list(dict.fromkeys([*likely, *bidders, *present])),
        "likely": len(likely),
        "optional": question.optional,
    }


def _try_json(played: Round, tried: Try) -> Json:
    verdict = tried.verdict
    moves = max(tried.moves, verdict.moves if verdict else (), key=len)
    return {
        "player": tried.player,
        "bid": tried.bid,
        "count": len(moves),
        "moves": _moves(played, moves),
        "verdict": tried.outcome,
        "reason": verdict and verdict.reason,
        "message": verdict and verdict.message,
        "fault_move": verdict and verdict.fault_move,
        "fault_cell": list(verdict.fault_cell) if verdict and verdict.fault_cell else None,
        "replay": tried.replay,
        "showing": tried.showing,
        "tapped": tried.tapped,
    }


def _moves(played: Round, moves: tuple[Move, ...]) -> list[Json]:
    return [
        {**move_json(move), "seen": move.seen, "path": [list(cell) for cell in path]}
        for move, path in zip(moves, paths(played.start.board, played.start.robots, moves), strict=True)
    ]


def _hint(game: Game, live: Live) -> Json | None:
    playing = game.open_round
    if playing is None or not coach.hints_given(playing) or not game.options.hints:
        return None
    shortest, level = coach.known_shortest(game, live), coach.hints_given(playing)
    moves = shortest.moves if shortest else ()
    return {
        "level": level,
        "ready": shortest is not None,
        "count": shortest and shortest.count,
        "at_least": shortest and shortest.at_least,
        "robots": sorted({move.robot for move in moves}) if level >= 2 else None,
        "first_move": _moves(playing, moves[:1])[0] if level >= 3 and moves else None,
    }


def _start_json(game: Game, played: Round) -> Json:
    return {
        "round": played.id,
        "round_number": sum(other.id <= played.id for other in game.rounds),
        "board": played.start.board and board_json(played.start.board),
        "robots": robots_json(played.start.robots),
        "chip": chip_json(played.chip),
        "target": played.goal and goal_json(played.goal),
    }


def round_json(game: Game, played: Round) -> Json:
    # A chip that was shuffled back may be in play again, with the robots where they were.
    is_in_play = game.open_round and game.open_round.puzzle == played.puzzle
    shortest = played.shortest if game.options.show_solution and not is_in_play else None
    return {
        **_start_json(game, played),
        "bids": [
            {
                "player": b.player,
                "moves": b.moves,
                "late": b.late,
                "seconds": round((b.at if b.pressed_at is None else b.pressed_at) - played.opened_at, 1),
            }
            for b in played.bids
        ],
        "first_bidder": played.first_bidder,
        "tries": [_try_json(played, tried) for tried in played.tries],
        "hints": coach.hints_given(played),
        "ending": played.ending,
        "winner": played.winner,
        "shortest": shortest and _shortest(played, shortest),
    }


def _shortest(played: Round, shortest: Shortest) -> Json:
    return {"count": shortest.count, "at_least": shortest.at_least, "moves": _moves(played, shortest.moves)}
