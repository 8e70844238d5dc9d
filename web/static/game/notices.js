// What the referee tells the table, each with the buttons that answer it.

import { sendInScene } from "../core/api.js";
import { button, link, notice, row } from "../core/controls.js";
import { h } from "../core/dom.js";
import { nameOf, plainNotices, screen } from "../core/store.js";
import { say } from "../core/words.js";
import { cancelButton, decideButtons, extraMinuteButton, robotsBackButton } from "../parts/buttons.js";
import { moveList } from "../parts/moves.js";
import { claimPress } from "../sheets/bid.js";
import { chooseChip } from "../sheets/chips.js";
import { correctRobots, correctTarget } from "../sheets/corrections.js";
import { askWho, askWinner } from "../sheets/players.js";
import { verdictButtons } from "../sheets/round.js";
import { correctBoard } from "../sheets/sections.js";
import { agreeHintButton, declineHintButton } from "./hints.js";
import { isAboutThisRound, pressingQuestion, questionCard } from "./questions.js";
import { shownWay } from "./stage.js";

const PRIMARY = { look: "primary" };

const ACTIONS = {
  accept_try: () => decideButtons()[0],
  reject_try: () => decideButtons()[1],
  robots_back: ({ actions }) => robotsBackButton(actions.length === 1 && "primary"),
  accept_position: ({ code }) =>
    button(
      code.endsWith("unsure") ? say("That is right") : say("Play from here"),
      () => sendInScene("position/accept"),
      PRIMARY,
    ),
  enter_opening_bid: () =>
    button(say("Enter the opening bid"), () => askWho(say("Who pressed?"), claimPress), PRIMARY),
  cancel_hourglass: cancelButton,
  extra_minute: () => extraMinuteButton("primary"),
  skip_chip: () => button(say("Shuffle the chip back"), () => sendInScene("round/skip")),
  draw_chip: () => button(say("Draw another"), () => sendInScene("round/draw")),
  retire_chip: () => button(say("Retire the chip"), () => sendInScene("round/skip", { retire: true })),
  agree_hint: agreeHintButton,
  decline_hint: declineHintButton,
  choose_chip: () => button(say("Choose the chip"), chooseChip),
  choose_cell: () => button(say("Tap its cell"), correctTarget, PRIMARY),
  start_round: ({ chip }) =>
    button(say("That is right"), () => sendInScene("round", { target: chip }), PRIMARY),
  correct_chip: ({ chip }) =>
    button(say("Play that chip"), () => sendInScene("position", { target: chip }), PRIMARY),
  award: () => button(say("Who won?"), () => askWinner(screen.state.round), PRIMARY),
  correct_robots: () => button(say("Correct the robots"), correctRobots),
  correct_board: () => button(say("Correct the board"), () => correctBoard()),
};

const isUrgent = (told) => told.actions.length > 0 && told.code !== "robots_seen";

/**
 * The one card that most needs an answer, which the pages keep in sight, and the rest. `isAboutNow` is false if
 * that card is a question left over from an earlier round.
 */
export function noticeCards() {
  const { state } = screen;
  const waiting = state.questions.filter((asked) => !asked.optional);
  const aboutNow = [
    ...waiting.filter(isAboutThisRound).map(questionCard),
    ...plainNotices().filter(isUrgent).map(noticeCard),
  ];
  const [urgent, ...others] = [
    ...aboutNow,
    ...waiting.filter((asked) => !isAboutThisRound(asked)).map(questionCard),
  ];
  const rest = [
    others,
    failedTry(),
    movesCard(state),
    state.questions.filter((asked) => asked.optional).map(questionCard),
    plainNotices()
      .filter((told) => !isUrgent(told))
      .map(noticeCard),
    warnings(state),
    cameraTrouble(state.camera),
  ];
  return { urgentCard: urgent && h("div.urgent", urgent), isAboutNow: aboutNow.length > 0, rest };
}

/** The moves so far, of a try or of a showing that is nobody's try yet. */
function movesCard(state) {
  const shown = shownWay(state);
  if (!shown?.count || pressingQuestion()) return null;
  return shown === state.showing
    ? h("div.notice.quiet.showing", h("p", say("Someone is showing a way.")), moveList(shown))
    : moveList(shown);
}

/** Until the next try is under way. */
function failedTry() {
  const { state } = screen;
  const attempt = state.tries.length - 1;
  const tried = state.tries[attempt];
  if (tried?.verdict !== "failure" || state.current_try?.count) return null;
  const sentence = [tried.player && h("b", nameOf(tried.player), " · "), tried.message];
  return notice(sentence, verdictButtons(state, attempt), { key: "failed", look: "warning failed" });
}

function noticeCard(told) {
  const buttons = told.actions.map((action) => ACTIONS[action]?.(told));
  return notice(told.message, buttons, { key: told.code, look: !isUrgent(told) && "quiet" });
}

export function warnings(state) {
  return state.warnings.map(({ code, message }) => notice(message, [], { key: code, look: "warning" }));
}

export function cameraWords({ state }) {
  const words = {
    ready: say("The referee sees the board."),
    starting: say("The camera is starting."),
    none: say("There is no camera. You can play without one."),
    no_board: say("The camera does not see the board."),
    absent: say("No camera is connected."),
    busy: say("Another program is using the camera."),
    frozen: say("The camera's picture is frozen."),
    unplugged: say("The camera was unplugged."),
  };
  return words[state] ?? say("The camera does not work.");
}

function cameraTrouble(camera) {
  if (["ready", "none", "starting"].includes(camera.state)) return null;
  const sentence = (camera.source === "phone" && camera.advice[0]) || cameraWords(camera);
  return notice(sentence, link(say("Camera set-up"), "/setup", "camera"), { key: "camera", look: "warning" });
}

export function simulationCard() {
  const { simulation: simulated, round_seconds, phase } = screen.state;
  if (!simulated) return null;
  const offer = (action, label, look) =>
    simulated.actions.includes(action) &&
    button(label, () => sendInScene("simulation", { action }), { look });
  return h(
    "div.notice.simulation",
    h("p", h("b", say("Simulated table")), simulated.message && " · ", simulated.message),
    row(
      offer("play_round", say("Watch a round with no tap"), "primary"),
      offer("demonstrate_right", say("Play it right")),
      offer("demonstrate_wrong", say("Make a mistake")),
      // Between rounds the next chip is the main thing to do, and stands in the panel.
      round_seconds !== null && offer("next_chip", say("Next chip")),
      (round_seconds === null || phase === "thinking") &&
        link(say("Use a phone as the camera"), "/setup", "camera"),
    ),
  );
}
