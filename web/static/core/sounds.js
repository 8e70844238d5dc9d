// Plays what the table's buzzer plays, if this screen's sound is on.

import { speak, stopSpeaking } from "./speech.js";
import { newItems, prefer, preferences, redraw } from "./store.js";
import { say } from "./words.js";

// Pairs of hertz and seconds. Zero hertz is a rest.
const TUNES = {
  start: [660, 0.1, 990, 0.25],
  last_ten: [880, 0.08, 0, 0.08, 880, 0.08, 0, 0.08, 880, 0.08],
  time_up: [440, 0.25, 330, 0.25, 220, 0.6],
  move: [1200, 0.05],
  fault: [180, 0.25, 0, 0.05, 140, 0.45],
  win: [523, 0.12, 659, 0.12, 784, 0.12, 1047, 0.45],
  doubt: [500, 0.18, 420, 0.18, 620, 0.3],
  ready: [784, 0.12],
  chime: [1319, 0.35, 1047, 0.8],
};

let audio;
let freeAt = 0;

/** Browsers start sound only from a tap or a key. */
export function wakeSound() {
  if (!preferences.sound || isAudible()) return;
  // Otherwise an iPhone on silent plays nothing.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  audio = audio ?? new (window.AudioContext ?? window.webkitAudioContext)();
  audio.onstatechange = redraw;
  audio.resume();
}

export const isAudible = () => audio?.state === "running";

/** Safari lets a page speak only once it has spoken in answer to a tap. */
export function unlockSound() {
  if (preferences.sound && !isAudible()) speak(" ");
  wakeSound();
}

export function switchSound(sound) {
  prefer({ sound });
  stopSpeaking();
  wakeSound();
  play("ready");
  speak(say("The sound is on."));
}

export function playNewCues(state, before) {
  if (isAudible()) for (const cue of newItems(state.cues, before?.cues)) play(cue.sound);
}

function play(sound) {
  if (!preferences.sound || !audio || freeAt > audio.currentTime + 2) return;
  const tune = TUNES[sound] ?? [];
  freeAt = Math.max(freeAt, audio.currentTime);
  for (let index = 0; index < tune.length; index += 2) {
    if (tune[index]) beep(tune[index], freeAt, tune[index + 1]);
    freeAt += tune[index + 1];
  }
  freeAt += 0.06;
}

function beep(hertz, at, seconds) {
  const tone = audio.createOscillator();
  const volume = audio.createGain();
  tone.type = "triangle";
  tone.frequency.value = hertz;
  volume.gain.setValueAtTime(0.5, at);
  volume.gain.exponentialRampToValueAtTime(0.02, at + seconds);
  tone.connect(volume).connect(audio.destination);
  tone.start(at);
  tone.stop(at + seconds);
}
