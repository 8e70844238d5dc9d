"""The sentences that are both shown and spoken, or that several rules use."""

from engine.game.state import Asking, Game, Question, Round, Try
from engine.moves import Reason
from engine.names import chip_name
from engine.phrases import Phrase, say, say_count
from engine.verdict import Outcome

PAUSED = say("The game is paused.")
NEW_GAME = say("A new game begins.")
CHIP_GOES_TO = say("The chip goes to {name}.")
HINT_ASKED = say("{name} asks for a hint.")
CHIP_IS_OUT = say("This chip is out of the game already: {chip}. Turn up another.")
PUT_BACK = say("Put the robots back on their markers.")


def success_message(game: Game, attempt: Try) -> Phrase:
    verdict, name = attempt.verdict, game.name_of(attempt.player)
    if verdict is None or verdict.reason is not Reason.REACHED:
        return CHIP_GOES_TO.filled(name=name) if name else say("It counts.")
    count = len(verdict.moves)
    if name:
        return say_count("{name}, {count} move, legal.", "{name}, {count} moves, legal.", count, name=name)
    return say_count("{count} move, legal.", "{count} moves, legal.", count)


def question_message(game: Game, played: Round, question: Question) -> Phrase:
    asked = _asked(game, question)
    if played.id == game.round_id or played.chip is None:
        return asked
    return say("An earlier round, for {chip}. {question}", chip=chip_name(played.chip), question=asked)


def _asked(game: Game, question: Question) -> Phrase:
    attempt = question.attempt
    verdict = attempt.verdict.message if attempt.verdict else Phrase("")
    if question.code is Asking.UNSURE_VERDICT:
        return verdict
    if question.code is Asking.MAY_RESTART:
        name = game.name_of(attempt.player)
        return say("{name} started again. {verdict} May it count?", name=name, verdict=verdict)
    if question.code is Asking.WAS_TRY:
        return say("{verdict} Was that the try?", verdict=verdict)
    if len(question.likely) == 2:
        one, other = (game.name_of(player) for player in question.likely)
        return say("Was that {one} or {other}?", one=one, other=other)
    return say("Whose try was that?") if attempt.outcome is Outcome.FAILURE else say("Who showed that way?")


def goal_message(game: Game) -> Phrase:
    goal = game.options.goal(len(game.present))
    if goal == 0:
        return say("The number of players has changed. Play all the chips?")
    return say_count(
        "The number of players has changed. Play to {count} chip?",
        "The number of players has changed. Play to {count} chips?",
        goal,
    )
