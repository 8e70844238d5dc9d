"""The simulated player, who hears what the game says as anyone at the table would, and acts on it."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from random import Random

from engine.board import Puzzle
from engine.errors import RefusedError
from engine.faces import FACES
from engine.game.events import Event
from engine.game.state import Ending, Game, Phase, Round
from engine.moves import Attempt
from engine.notation import Json
from engine.phrases import Phrase, say, say_count
from engine.pieces import Chip
from engine.rules import Rules
from engine.verdict import Outcome
from referee.demo.camera import SimulatedCamera
from referee.demo.own_round import NAME, play_own_round
from simulation.plans import Plan, easy_way, right_plan, try_to_plan, wrong_plan
from simulation.table import SimulatedTable

NEXT_CHIP = "next_chip"
RIGHT = "demonstrate_right"
WRONG = "demonstrate_wrong"
OWN_ROUND = "play_round"

# Seconds at the simulated table for which the player waits.
_TO_BE_SEEN = 0.5
_BEFORE_A_CHIP = 2.0
_FOR_A_ROUND = 12.0
_FOR_A_VISITOR = 8.0
_FOR_A_WISH = 4.0
_FOR_A_VERDICT = 3.0

_PLACES = (180, 0, 270, 90, 225, 45, 315, 135)  # Degrees, in the order in which players have joined.


class Demo:
    """`follow`, `act` and `describe` return at once: the player thinks and moves on the camera's thread.

    Unless `by_itself`, chips are turned up and ways shown only on request.
    """

    def __init__(self, seed: int | None = None, speed: float = 1.0, by_itself: bool = True) -> None:
        seed = secrets.randbits(32) if seed is None else seed
        self.table = SimulatedTable(seed)
        self.camera = SimulatedCamera(self.table, speed, self._play)
        self.post: Callable[[Event], None] = lambda event: None
        """Set it to the game's inbox, for the button and the phone of the simulated player."""
        self._random, self._by_itself = Random(seed), by_itself
        self._game = Game()
        self._has_game = False
        self._hands = {_PLACES[0]: self.table.player}
        self._request: str | None = None
        """`NEXT_CHIP` or `OWN_ROUND`."""
        self._wish: str | None = None
        """`RIGHT` or `WRONG`, for the next try."""
        self._way: tuple[Puzzle, Rules, Plan | None] | None = None
        self._situation: object = None
        self._since = 0.0
        self._laid: object = None
        """The round and chip that the centre was last made to match."""
        self._chip_turned = False
        self._is_showing = False
        """From the first move of a demonstration until the robots are put back or the round is over."""
        self._own_round: tuple[int, Iterator[None]] | None = None
        self._has_joined = False

    def follow(self, game: Game) -> None:
        self._game, self._has_game = game, True

    def act(self, action: str) -> None:
        """A wish for a demonstration holds for the next try, so it can be made while the hourglass runs."""
        if action not in self._actions():
            raise RefusedError("not_now", say("The simulated player cannot do that now."))
        if action in (NEXT_CHIP, OWN_ROUND):
            self._request = action
        else:
            self._wish = action

    def describe(self) -> Json:
        plan = self._known_way()
        moves = plan.bid if plan else None
        return {"message": self._message(moves), "actions": self._actions(), "moves": moves}

    def _actions(self) -> list[str]:
        game, playing = self._game, self._game.open_round
        if not self._has_game or game.paused or game.phase is Phase.FINISHED:
            return []
        may_turn = not game.options.draw_chips and not (playing and (playing.bids or playing.hourglass))
        may_show = (
            playing and playing.puzzle and not (self._own_round or (self._is_showing and not playing.tries))
        )
        may_play = may_show and game.phase is Phase.THINKING and self._known_way()
        return [NEXT_CHIP] * may_turn + [RIGHT, WRONG] * bool(may_show) + [OWN_ROUND] * bool(may_play)

    def _message(self, moves: int | None) -> Phrase | None:
        playing = self._game.open_round
        if not (playing and self._way and self._way[0] == playing.puzzle):
            return None
        if self._own_round and moves:
            return say(
                "{name} slaps the button, shouts “{moves}!” and shows her way.", name=NAME, moves=moves
            )
        if self._wish == WRONG:
            return say("In the next try, the simulated player will make a mistake.")
        if moves is None:
            return say("The simulated player knows no way to this target.")
        if self._wish == RIGHT:
            return say_count(
                "In the next try, the simulated player will show {count} move.",
                "In the next try, the simulated player will show {count} moves.",
                moves,
            )
        return say_count(
            "The simulated player knows a way in {count} move.",
            "The simulated player knows a way in {count} moves.",
            moves,
        )

    def _known_way(self) -> Plan | None:
        playing, way = self._game.open_round, self._way
        return way[2] if playing and way and way[0] == playing.puzzle else None

    def _play(self) -> None:
        if not self._has_game:
            return
        game, table, playing = self._game, self.table, self._game.open_round
        if self._situation is None:
            self._resume(game)
        situation = game.number, game.round_id, game.phase, playing and len(playing.tries)
        if situation != self._situation:
            self._situation, self._since, self._chip_turned = situation, table.time, False
        if playing and playing.puzzle:
            self._find_way(playing.puzzle, game.options.rules)
        if game.paused or game.phase is Phase.FINISHED or self._step_own_round(game):
            return
        waited = table.time - max(self._since, table.busy_until)
        if waited >= _TO_BE_SEEN:
            if playing:
                self._in_a_round(game, playing, waited)
            else:
                self._between_rounds(game, waited)

    def _step_own_round(self, game: Game) -> bool:
        """Whether it goes on."""
        if self._own_round and (self._own_round[0] != game.round_id or next(self._own_round[1], True)):
            self._own_round = None
        return self._own_round is not None

    def _resume(self, game: Game) -> None:
        """A stored game goes on with its own board."""
        position = game.open_round.start if game.open_round else game.position
        names = [str(name) for name in position.board.sections] if position.board else []
        if names and set(names) <= FACES.keys() and len(position.robots) >= 4:
            self.table.rebuild([FACES[name] for name in names], position.robots)
            self._hands = {_PLACES[0]: self.table.player}

    def _find_way(self, puzzle: Puzzle, rules: Rules) -> None:
        if self._way is None or self._way[:2] != (puzzle, rules):
            is_playable = puzzle.robots.keys() <= self.table.robots.keys()
            self._way = puzzle, rules, right_plan(puzzle, rules) if is_playable else None

    def _between_rounds(self, game: Game, waited: float) -> None:
        table, self._wish, self._is_showing = self.table, None, False
        delay = _FOR_A_ROUND if self._chip_turned else _BEFORE_A_CHIP
        is_due = self._by_itself and not game.options.draw_chips and waited >= delay
        if table.robots != table.markers:
            was_won = game.rounds and game.rounds[-1].ending in (Ending.WON, Ending.UNNAMED)
            (table.tidy_markers if was_won or not game.rounds else table.put_back)()
        elif self._request == NEXT_CHIP or is_due:
            self._turn_up_a_chip(game)

    def _in_a_round(self, game: Game, playing: Round, waited: float) -> None:
        table, current = self.table, playing.current
        start = {robot: cell for robot, cell in playing.start.robots.items() if robot in table.robots}
        is_astray = not start.items() <= table.robots.items()
        if self._request != NEXT_CHIP and current and (current.tapped or current.outcome is Outcome.UNSURE):
            return
        if is_astray:
            if not self._is_showing or waited >= _FOR_A_VERDICT or game.phase is Phase.RESETTING:
                table.place(start)
            return
        self._is_showing = False
        wants_to_show = self._wish or (self._by_itself and waited >= _FOR_A_WISH)
        wants_to_play = self._request or (self._is_alone() and waited >= _FOR_A_VISITOR)
        if self._laid != (playing.id, playing.chip):
            self._laid = playing.id, playing.chip
            if playing.chip and playing.chip != table.chip:
                table.turn_up(playing.chip)
        elif self._request == NEXT_CHIP:
            self._turn_up_a_chip(game)
        elif current and current.showing is None and wants_to_show:
            self._demonstrate(current.player, current.bid)
        elif game.phase is Phase.THINKING and wants_to_play:
            self._begin_own_round(game)

    def _is_alone(self) -> bool:
        """Whether the simulated player may play unasked, which she never does beside a visitor."""
        names = [player.name for player in self._game.present]
        return self._by_itself and not self._wish and names == [NAME] * self._has_joined

    def _begin_own_round(self, game: Game) -> None:
        self._has_joined |= not game.present
        self._request = self._wish = None
        if way := self._known_way():
            steps = play_own_round(self.table, lambda: self._game, self.post, way.bid, self._demonstrate)
            self._own_round = game.round_id, steps
        else:
            self._turn_up_a_chip(game)

    def _turn_up_a_chip(self, game: Game) -> None:
        self._request, self._chip_turned, table = None, True, self.table
        chips = [chip for chip in game.pile if table.board.goal(chip)]
        if others := [chip for chip in chips if chip != table.chip]:
            table.turn_up(self._easy_chip(others, game.options.rules))
        elif chips:
            table.turn_up(None)
            table.wait(2)
            table.turn_up(chips[0])

    def _easy_chip(self, chips: list[Chip], rules: Rules) -> Chip:
        """Visitors should not have to watch a dozen moves."""
        self._random.shuffle(chips)
        board, robots = self.table.board, dict(self.table.robots)
        for helped, longest in ((False, 4), (True, 7)):
            for chip in chips:
                goal = board.goal(chip)
                way = goal and easy_way(Attempt.begin(Puzzle(board, robots, goal), rules), helped=helped)
                if way and len(way) <= longest:
                    return chip
        return chips[0]

    def _demonstrate(self, player: int | None, bid: int | None = None) -> None:
        """Each player's way is shown from a place of their own, as the referee expects."""
        wish, self._wish, random = self._wish, None, self._random
        if self._way is None or not self._way[0].robots.keys() <= self.table.robots.keys():
            return
        puzzle, rules, _ = self._way
        if wish == WRONG:
            plan = wrong_plan(puzzle, rules, random, bid)
            # A slide that stops short might yet be finished, so it is a fault only with the next move.
            count = plan.fault_move + (plan.fault == "stopped-short") if plan and plan.fault_move else None
            steps = plan.steps[:count] if plan else ()
        else:
            plan = self._known_way() or try_to_plan(puzzle, rules, "gave-up", random)
            steps = plan.steps if plan else ()
        if steps:
            joined = [each.id for each in self._game.players]
            place = _PLACES[joined.index(player) % len(_PLACES) if player in joined else 0]
            if place not in self._hands:
                self._hands[place] = self.table.seat(place)
            self.table.hand_over(self._hands[place])
            self.table.demonstrate(steps, random.choice(("hover", "continuous", "hop")))
            self._is_showing = True
