// Says the state's `speech` aloud, if this screen's sound is on.

import { newItems, preferences, redraw } from "./store.js";
import { language } from "./words.js";

const synthesis = window.speechSynthesis;

// Browsers load their voices late, and only once asked.
synthesis?.getVoices();
synthesis?.addEventListener?.("voiceschanged", redraw);

/** Only a voice on this device: a remote one needs the internet, and would send the players' names there. */
export function localVoice() {
  const tagOf = (voice) => voice.lang.toLowerCase().replace("_", "-");
  const fitting = (synthesis?.getVoices() ?? []).filter(
    (voice) => voice.localService && tagOf(voice).split("-")[0] === language,
  );
  const isOwnAccent = (voice) => tagOf(voice) === navigator.language.toLowerCase();
  return fitting.find((voice) => voice.default) ?? fitting.find(isOwnAccent) ?? fitting[0];
}

export function speak(...sentences) {
  const voice = localVoice();
  if (!preferences.sound || !voice || !sentences.length) return;
  // A voice that has fallen behind the hands skips ahead.
  if (synthesis.pending) synthesis.cancel();
  for (const sentence of sentences) {
    synthesis.speak(Object.assign(new SpeechSynthesisUtterance(sentence), { voice, lang: voice.lang }));
  }
}

export const stopSpeaking = () => synthesis?.cancel();

export function speakNewSentences(state, before) {
  speak(...newItems(state.speech, before?.speech).map(({ message }) => message));
}
