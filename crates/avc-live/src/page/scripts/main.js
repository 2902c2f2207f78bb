// Asks for the latest state, again and again, and has each part of the page draw it.

import { keepColoursFor } from "./colours.js";
import { drawCurves } from "./curves.js";
import { collectRows, download } from "./download.js";
import { drawPeople } from "./people.js";
import { drawPlane } from "./plane.js";
import { isOver, setPaused, setStatus } from "./status.js";
import { drawVideo } from "./video.js";

const NEWLINE = 10;

let latest = null;
let shown = null;
let isPaused = false;

// Each person's values at each moment of the last seconds, or nothing where they were not there.
function historyOf({ trails }) {
  const history = new Map();
  trails.forEach(([time, people], moment) => {
    for (const [id, arousal, valence, held] of people) {
      if (!history.has(id)) history.set(id, trails.map(() => null));
      history.get(id)[moment] = { time, arousal, valence, held };
    }
  });
  return history;
}

function draw() {
  if (!isPaused) shown = latest;
  if (!shown) return;
  const { state, pictures } = shown;
  const history = historyOf(state);
  keepColoursFor([...new Set([...history.keys(), ...state.reading.people.map(({ id }) => id)])]);
  drawVideo(pictures[0], state);
  drawPlane(state, history);
  drawCurves(state, history);
  drawPeople(state, pictures.slice(1));
  document.getElementById("clock").textContent = `Frame ${state.reading.frame}, ${state.reading.time.toFixed(1)} s`;
}

function picturesIn(bytes, lengths) {
  let end = 0;
  const next = (length) => createImageBitmap(new Blob([bytes.subarray(end, (end += length))], { type: "image/jpeg" }));
  return Promise.all(lengths.map(next));
}

async function refresh() {
  const answer = await fetch("state", { signal: AbortSignal.timeout(4000) });
  // Each run has its own secret.
  if (!answer.ok) return setStatus({ source: "replaced" });
  const bytes = new Uint8Array(await answer.arrayBuffer());
  const split = bytes.indexOf(NEWLINE);
  const state = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  setStatus(state.status);
  if (!state.reading || state.reading.frame === latest?.state.reading.frame) return;
  const pictures = await picturesIn(bytes.subarray(split + 1), state.pictures);
  const earlier = latest;
  latest = { state, pictures };
  if (!isPaused) draw();
  if (earlier !== shown) earlier?.pictures.forEach((picture) => picture.close());
}

async function keepRefreshing() {
  const wasOver = isOver();
  let pause = 50;
  try {
    await refresh();
  } catch {
    setStatus({ source: "lost" });
    pause = 300;
  }
  if (!wasOver) setTimeout(keepRefreshing, pause);
}

document.getElementById("pause").addEventListener("click", ({ target }) => {
  isPaused = !isPaused;
  Object.assign(target, { ariaPressed: String(isPaused), textContent: isPaused ? "Resume" : "Pause" });
  setPaused(isPaused);
  draw();
});
document.getElementById("download").addEventListener("click", download);
window.addEventListener("resize", draw);
keepRefreshing();
collectRows();
