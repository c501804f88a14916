// Footfalls and collisions, synthesized. A browser makes no sound until the user asks for it.

import { on } from "./link.js";
import { byId } from "./widgets.js";

// A triangle wave that sweeps down (Hz), and a burst of band-passed noise, both dying away (s).
const FOOTFALL = { from: 110, to: 20, decay: 0.06, band: 900, loudness: 0.3 };
const COLLISION = { from: 190, to: 35, decay: 0.25, band: 350, loudness: 0.7 };
const SILENT = 0.001;

export function startSound() {
  let audio, noise;
  let isOn = false;

  byId("sound").onclick = () => {
    isOn = !isOn;
    byId("sound").setAttribute("aria-pressed", isOn);
    audio ??= new AudioContext();
    noise ??= whiteNoise(audio, COLLISION.decay);
  };
  on("frame", ({ footfalls, collided }) => {
    if (isOn && footfalls) play(audio, noise, FOOTFALL, Math.sqrt(footfalls));
    if (isOn && collided) play(audio, noise, COLLISION, 1);
  });
}

function whiteNoise(audio, seconds) {
  const buffer = audio.createBuffer(1, seconds * audio.sampleRate, audio.sampleRate);
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => 2 * Math.random() - 1), 0);
  return buffer;
}

function play(audio, noise, { from, to, decay, band, loudness }, weight) {
  const [now, end] = [audio.currentTime, audio.currentTime + decay];
  const envelope = new GainNode(audio);
  envelope.gain.setValueAtTime(Math.min(loudness * weight, 1), now).exponentialRampToValueAtTime(SILENT, end);
  const thump = new OscillatorNode(audio, { type: "triangle" });
  thump.frequency.setValueAtTime(from, now).exponentialRampToValueAtTime(to, end);
  const scuff = new AudioBufferSourceNode(audio, { buffer: noise });
  thump.connect(envelope).connect(audio.destination);
  scuff.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency: band })).connect(envelope);
  for (const source of [thump, scuff]) {
    source.start(now);
    source.stop(end);
  }
}
