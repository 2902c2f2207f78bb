"use strict";

const COLOURS = ["#0072b2", "#d55e00", "#00875f", "#b5508c", "#9a6b00", "#5b4bc4"];
const colourOf = (person) => COLOURS[person.id % COLOURS.length];
const byId = (id) => document.getElementById(id);

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return element;
}

const label = (x, y, text, anchor = "middle") => shape("text", { x, y, "text-anchor": anchor }, text);
const along = ([low, high], from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);

function drawVideo(picture, { reading, width }) {
  const canvas = Object.assign(byId("video"), { width: 960, height: (960 * picture.height) / picture.width });
  const pen = canvas.getContext("2d");
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  Object.assign(pen, { lineWidth: 3, font: "bold 20px system-ui" });
  for (const person of reading.people) {
    const [x, y, across, down] = ["x", "y", "width", "height"].map((key) => (person.bounds[key] * canvas.width) / width);
    const name = person.held ? `${person.id} held` : `${person.id}`;
    pen.strokeStyle = pen.fillStyle = colourOf(person);
    pen.setLineDash(person.held ? [6, 6] : []);
    pen.strokeRect(x, y, across, down);
    pen.fillRect(x - 1.5, y + down, pen.measureText(name).width + 12, 26);
    pen.fillStyle = "white";
    pen.fillText(name, x + 4, y + down + 20);
  }
}

function drawPlane({ reading, scale }) {
  const [x, y] = [along(scale, 40, 390), along(scale, 360, 10)];
  const dots = reading.people.flatMap((person) => [
    shape("circle", { cx: x(person.valence), cy: y(person.arousal), r: 10, fill: colourOf(person), class: person.held ? "held" : "" }),
    shape("text", { x: x(person.valence), y: y(person.arousal) + 4.5, "text-anchor": "middle", style: "fill: white" }, person.id),
  ]);
  const mean = reading.group ? `M${x(reading.group.valence) - 8} ${y(reading.group.arousal)}h16m-8 -8v16` : "";
  byId("plane").replaceChildren(
    shape("path", { d: "M40 10h350v350h-350zM40 185h350M215 10v350", class: "grid" }),
    ...scale.flatMap((end) => [label(x(end), 377, end), label(33, y(end) + 5, end, "end")]),
    label(215, 385, "valence"),
    shape("text", { transform: "translate(25 185) rotate(-90)", "text-anchor": "middle" }, "arousal"),
    ...dots,
    shape("path", { d: mean, stroke: "#1c2430", "stroke-width": 2 }),
  );
}

function drawTrace({ reading, trace, scale, seconds }) {
  const end = Math.max(reading.time, 5);
  const span = [Math.max(0, end - seconds), end];
  const [x, y] = [along(span, 40, 700), along(scale, 175, 10)];
  const line = (name) => {
    const steps = trace.map(([time, mean], index) => (mean ? `${trace[index - 1]?.[1] ? "L" : "M"}${x(time).toFixed(1)} ${y(mean[name]).toFixed(1)}` : ""));
    return shape("path", { d: steps.join(""), class: name, fill: "none", "stroke-width": 2 });
  };
  byId("trace").replaceChildren(
    shape("path", { d: "M40 10h660v165h-660zM40 92.5h660", class: "grid" }),
    ...scale.map((value) => label(33, y(value) + 5, value, "end")),
    ...span.map((time) => label(x(time), 193, `${time.toFixed(0)} s`)),
    line("arousal"),
    line("valence"),
  );
}

function featureBars(person, features) {
  const bars = shape("svg", { viewBox: "0 0 400 36" });
  const step = 400 / features.length;
  const strokes = features.map((value, place) => `M${(place + 0.5) * step} 18v${-4.5 * value}`);
  bars.append(shape("path", { d: "M0 18h400", class: "grid" }), shape("path", { d: strokes.join(""), stroke: colourOf(person), "stroke-width": 0.7 * step }));
  return bars;
}

function movementBars(person, movements) {
  const perColumn = 4;
  const bars = shape("svg", { viewBox: `0 0 450 ${16 * perColumn + 4}`, class: "movements" });
  movements.forEach(([name, value], place) => {
    const x = 150 * Math.floor(place / perColumn) + 96;
    const y = 16 * (place % perColumn) + 5;
    bars.append(
      label(x - 5, y + 10, name, "end"),
      shape("rect", { x, y, width: 52, height: 10, class: "grid" }),
      shape("rect", { x, y, width: 52 * value, height: 10, fill: colourOf(person) }),
    );
  });
  return bars;
}

function drawPeople({ reading, features, movements }) {
  const rows = reading.people.map((person, index) => {
    const row = document.createElement("div");
    row.className = person.held ? "person held" : "person";
    row.style.color = colourOf(person);
    const values = `arousal ${person.arousal.toFixed(2)}, valence ${person.valence.toFixed(2)}`;
    const bars = movements[index].length ? movementBars(person, movements[index]) : featureBars(person, features[index]);
    row.append(`Person ${person.id}: ${person.calibrating ? "measuring the resting face" : values}`, bars);
    return row;
  });
  byId("people").replaceChildren(...(rows.length ? rows : ["Nobody is in view"]));
}

async function refresh() {
  const bytes = new Uint8Array(await (await fetch("/state")).arrayBuffer());
  const split = bytes.indexOf(10);
  if (split < 0) return;
  const state = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  const picture = await createImageBitmap(new Blob([bytes.subarray(split + 1)], { type: "image/jpeg" }));
  drawVideo(picture, state);
  picture.close();
  [drawPlane, drawTrace, drawPeople].forEach((draw) => draw(state));
  byId("status").textContent = `Frame ${state.reading.frame}, ${state.reading.time.toFixed(1)} s`;
}

function keepRefreshing() {
  refresh().then(
    () => setTimeout(keepRefreshing, 50),
    () => {
      byId("status").textContent = "The source has ended";
      setTimeout(keepRefreshing, 1000);
    },
  );
}

keepRefreshing();
