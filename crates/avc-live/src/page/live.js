"use strict";

// Okabe and Ito's colours, which the colour-blind can tell apart. Numbers and dashes do so without colour.
const COLOURS = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#e2661a", "#3a8fd0"];
const DASHES = ["none", "8 4", "2 4", "12 4 2 4", "4 3"];
const colourOf = (id) => COLOURS[id % COLOURS.length];
const penOf = (id) => ({ stroke: colourOf(id), "stroke-dasharray": DASHES[id % DASHES.length], "stroke-width": 2.5, fill: "none" });

const BADGE_RADIUS = 10;
const TRAIL_SECONDS = 3;
const MOST_KEPT_FRAMES = 500000;

const byId = (id) => document.getElementById(id);

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return element;
}

const label = (x, y, text, anchor = "middle") => shape("text", { x, y, "text-anchor": anchor }, text);
const upright = (x, y, text) => shape("text", { transform: `translate(${x} ${y}) rotate(-90)`, "text-anchor": "middle" }, text);
const along = ([low, high], from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);

// A missing point breaks the line.
function pathThrough(points) {
  const step = (point, index) => (point ? `${points[index - 1] ? "L" : "M"}${point[0].toFixed(1)} ${point[1].toFixed(1)}` : "");
  return points.map(step).join("");
}

// It is drawn at its size on the screen, so that its text never shrinks.
function sized(svg, heightOf) {
  const width = Math.max(svg.parentElement.clientWidth - 24, 200);
  svg.setAttribute("viewBox", `0 0 ${width} ${heightOf(width)}`);
  return width;
}

// A number beside its point, on the nearest spot that no other has taken.
function badge(id, [x, y], taken, isInside, className = "") {
  let spot = [x, y];
  for (let attempt = 0; attempt < 200; attempt++) {
    const distance = 2.2 * BADGE_RADIUS * (1 + Math.floor(attempt / 8));
    spot = [x + distance * Math.cos((attempt * Math.PI) / 4), y - distance * Math.sin((attempt * Math.PI) / 4)];
    const isFree = taken.every(([u, v]) => Math.hypot(u - spot[0], v - spot[1]) > 2.1 * BADGE_RADIUS);
    if (isFree && isInside(spot)) break;
  }
  taken.push(spot);
  const group = shape("g", { class: className });
  group.append(
    shape("path", { d: pathThrough([[x, y], spot]), stroke: colourOf(id) }),
    shape("path", { d: `M${x} ${y}h0`, stroke: colourOf(id), "stroke-width": 8, "stroke-linecap": "round" }),
    shape("circle", { cx: spot[0], cy: spot[1], r: BADGE_RADIUS, fill: colourOf(id) }),
    shape("text", { x: spot[0], y: spot[1] + 4.5, "text-anchor": "middle", class: "number" }, id),
  );
  return group;
}

// Each person's values at each moment of the last seconds, or nothing where they were not there.
function historyOf({ trails }) {
  const history = new Map();
  trails.forEach(([, time, people], moment) => {
    for (const [id, arousal, valence] of people) {
      if (!history.has(id)) history.set(id, trails.map(() => null));
      history.get(id)[moment] = { time, arousal, valence };
    }
  });
  return history;
}

function drawVideo(picture, { reading, width }) {
  const canvas = Object.assign(byId("video"), { width: 960, height: (960 * picture.height) / picture.width });
  const pen = canvas.getContext("2d");
  const text = Math.max(20, (14 * canvas.width) / canvas.clientWidth);
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  Object.assign(pen, { lineWidth: text / 6, font: `bold ${text}px system-ui` });
  for (const person of reading.people) {
    const [x, y, across, down] = ["x", "y", "width", "height"].map((key) => (person.bounds[key] * canvas.width) / width);
    const name = person.held ? `${person.id} held` : `${person.id}`;
    pen.strokeStyle = pen.fillStyle = colourOf(person.id);
    pen.setLineDash(person.held ? [6, 6] : []);
    pen.strokeRect(x, y, across, down);
    pen.fillRect(x - 1.5, y + down, pen.measureText(name).width + 12, 1.3 * text);
    pen.fillStyle = "black";
    pen.fillText(name, x + 4, y + down + text);
  }
}

function drawPlane({ reading, scale }, history) {
  const plane = byId("plane");
  const side = sized(plane, (width) => width) - 54;
  const [x, y] = [along(scale, 44, 44 + side), along(scale, 10 + side, 10)];
  const centre = (scale[0] + scale[1]) / 2;
  const at = (values) => [x(values.valence ?? centre), y(values.arousal ?? centre)];
  const isInside = (spot) => spot.every((place) => place > BADGE_RADIUS && place < side + 54 - BADGE_RADIUS);
  const trail = ({ id }) => {
    const recent = (history.get(id) ?? []).map((own) => (own && reading.time - own.time <= TRAIL_SECONDS ? at(own) : null));
    return shape("path", { d: pathThrough(recent), ...penOf(id), opacity: 0.7, class: "trail" });
  };
  const taken = reading.people.map(at);
  const middle = side / 2;
  plane.replaceChildren(
    shape("path", { d: `M44 10h${side}v${side}h${-side}zM44 ${10 + middle}h${side}M${44 + middle} 10v${side}`, class: "grid" }),
    ...scale.flatMap((end) => [label(x(end), side + 27, end), label(38, y(end) + 5, end, "end")]),
    label(44 + middle, side + 40, "valence (label scale)"),
    upright(20, 10 + middle, "arousal (label scale)"),
    ...reading.people.map(trail),
    shape("path", { d: reading.group ? `M${at(reading.group).join(" ")}m-8 0h16m-8 -8v16` : "", class: "group", "stroke-width": 2 }),
    ...reading.people.map((person) => badge(person.id, at(person), taken, isInside, person.held ? "held" : "")),
  );
}

function drawTrace({ reading, trace, scale, seconds }, history) {
  const svg = byId("trace");
  const [height, gap] = [140, 20];
  const width = sized(svg, () => 2 * (height + gap) + 32);
  const right = width - 44;
  const end = Math.max(reading.time, (trace[0]?.[0] ?? 0) + 5);
  const span = [Math.max(trace[0]?.[0] ?? 0, end - seconds), end];
  const x = along(span, 48, right);
  const panel = (name, top) => {
    if (trace.some(([, mean]) => mean?.[name] === null)) return [label(48, top + height / 2, `This model gives no ${name}`, "start")];
    const y = along(scale, top + height, top);
    const at = (own) => own && [x(own.time), y(own[name])];
    const isInside = ([u, v]) => u < width - BADGE_RADIUS && v > top && v < top + height;
    const lasts = [...history].map(([id, moments]) => [id, at(moments.findLast(Boolean))]);
    const taken = lasts.map(([, point]) => point);
    return [
      shape("path", { d: `M48 ${top}H${right}v${height}H48zM48 ${top + height / 2}H${right}`, class: "grid" }),
      ...scale.map((value) => label(42, y(value) + 5, value, "end")),
      upright(14, top + height / 2, `${name} (label scale)`),
      shape("path", { d: pathThrough(trace.map(([time, mean]) => mean && [x(time), y(mean[name])])), class: `group ${name}` }),
      ...[...history].map(([id, moments]) => shape("path", { d: pathThrough(moments.map(at)), ...penOf(id), class: "curve" })),
      ...lasts.map(([id, point]) => badge(id, point, taken, isInside)),
    ];
  };
  const bottom = 10 + 2 * height + gap;
  svg.replaceChildren(
    ...panel("arousal", 10),
    ...panel("valence", 10 + height + gap),
    ...span.map((time) => label(x(time), bottom + 17, time.toFixed(0))),
    label((48 + right) / 2, bottom + 30, "time (s)"),
  );
}

function featureBars(person, features) {
  const bars = shape("svg", { viewBox: "0 0 400 36" });
  const step = 400 / features.length;
  const strokes = features.map((value, place) => `M${(place + 0.5) * step} 18v${-4.5 * value}`);
  bars.append(shape("path", { d: "M0 18h400", class: "grid" }), shape("path", { d: strokes.join(""), stroke: colourOf(person.id), "stroke-width": 0.7 * step }));
  return bars;
}

function movementBars(person, movements) {
  const columns = byId("people").clientWidth < 430 ? 2 : 3;
  const perColumn = Math.ceil(movements.length / columns);
  const bars = shape("svg", { viewBox: `0 0 ${150 * columns} ${16 * perColumn + 4}`, class: "movements" });
  movements.forEach(([name, value], place) => {
    const x = 150 * Math.floor(place / perColumn) + 96;
    const y = 16 * (place % perColumn) + 5;
    bars.append(
      label(x - 5, y + 10, name, "end"),
      shape("rect", { x, y, width: 52, height: 10, class: "grid" }),
      shape("rect", { x, y, width: 52 * value, height: 10, fill: colourOf(person.id) }),
    );
  });
  return bars;
}

function drawPeople({ reading, features, movements }) {
  const rows = reading.people.map((person, index) => {
    const row = Object.assign(document.createElement("div"), { className: person.held ? "person held" : "person" });
    const number = Object.assign(document.createElement("span"), { className: "badge", textContent: person.id, ariaHidden: "true" });
    number.style.background = colourOf(person.id);
    // A model that learned one dimension gives null for the other.
    const names = ["arousal", "valence"].filter((name) => person[name] !== null);
    const values = names.map((name) => `${name} ${person[name].toFixed(2)}`).join(", ");
    const bars = movements[index].length ? movementBars(person, movements[index]) : featureBars(person, features[index]);
    row.append(number, `Person ${person.id}: ${person.calibrating ? "measuring the neutral face" : values}`, bars);
    return row;
  });
  byId("people").replaceChildren(...(rows.length ? rows : ["Nobody is in view"]));
}

// The rows of each frame that was shown, as a picture or in the curves.
const shownFrames = new Map();
let shown = null;
let latestStatus = null;
let isPaused = false;

function keep({ reading, trails }) {
  const latest = reading.people.map(({ id, arousal, valence, held }) => [id, arousal, valence, held]);
  for (const [frame, time, people] of [...trails, [reading.frame, reading.time, latest]]) {
    if (shownFrames.has(frame)) continue;
    // The values are single-precision, whose further digits are noise.
    const cell = (value) => (value === null ? "NaN" : +value.toPrecision(7));
    const row = ([id, arousal, valence, held]) => `${frame},${time},${id},${cell(arousal)},${cell(valence)},${held}\n`;
    shownFrames.set(frame, people.map(row).join(""));
    if (shownFrames.size > MOST_KEPT_FRAMES) shownFrames.delete(shownFrames.keys().next().value);
  }
}

function shownAsCsv() {
  const frames = [...shownFrames].sort(([one], [other]) => one - other);
  return `frame,time,person,arousal,valence,held\n${frames.map(([, rows]) => rows).join("")}`;
}

function download() {
  const address = URL.createObjectURL(new Blob([shownAsCsv()], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href: address, download: "avc-live.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

function draw() {
  if (!shown) return;
  const { state, picture } = shown;
  const history = historyOf(state);
  drawVideo(picture, state);
  drawPlane(state, history);
  drawTrace(state, history);
  drawPeople(state);
  byId("clock").textContent = `Frame ${state.reading.frame}, ${state.reading.time.toFixed(1)} s`;
}

function showStatus() {
  if (!latestStatus) return;
  const sentences = {
    live: isPaused ? "Paused; the source goes on" : "Live",
    stalled: `The source has stalled: no frame for ${latestStatus.seconds} s`,
    ended: "The source has ended",
    failed: `The source has failed: ${latestStatus.cause}`,
    lost: "The program no longer answers",
  };
  // Screen readers announce each change.
  if (byId("status").textContent !== sentences[latestStatus.source]) byId("status").textContent = sentences[latestStatus.source];
  [byId("status"), document.querySelector("main")].forEach((element) => element.classList.toggle("old", latestStatus.source !== "live"));
}

async function refresh() {
  const answer = await fetch("state", { signal: AbortSignal.timeout(4000) });
  const bytes = new Uint8Array(await answer.arrayBuffer());
  const split = bytes.indexOf(10);
  if (split < 0) return;
  const state = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  // Lower numbers are those of a program that was started anew.
  if (state.reading.frame < shown?.state.reading.frame) shownFrames.clear();
  latestStatus = state.status;
  if (isPaused || state.reading.frame === shown?.state.reading.frame) return;
  const picture = await createImageBitmap(new Blob([bytes.subarray(split + 1)], { type: "image/jpeg" }));
  if (isPaused) return picture.close();
  shown?.picture.close();
  shown = { state, picture };
  keep(state);
  draw();
}

async function keepRefreshing() {
  try {
    await refresh();
  } catch {
    if (!["ended", "failed"].includes(latestStatus?.source)) latestStatus = { source: "lost" };
  }
  showStatus();
  setTimeout(keepRefreshing, !latestStatus || latestStatus.source === "live" ? 50 : 300);
}

byId("pause").addEventListener("click", ({ target }) => {
  isPaused = !isPaused;
  Object.assign(target, { ariaPressed: String(isPaused), textContent: isPaused ? "Resume" : "Pause" });
  showStatus();
});
byId("download").addEventListener("click", download);
window.addEventListener("resize", draw);
keepRefreshing();
