// Each person's 3D face, head pose, values and bars.

import { colourOf } from "./colours.js";
import { label, shape } from "./svg.js";

const list = document.getElementById("people");
const element = (name, properties) => Object.assign(document.createElement(name), properties);

// Adding 0 turns a negative zero into a plain one.
const shown = (value, decimals) => (Number(value.toFixed(decimals)) + 0).toFixed(decimals);

function featureBars(person, features) {
  const bars = shape("svg", { viewBox: "0 0 400 36" });
  const step = 400 / features.length;
  const strokes = features.map((value, place) => `M${(place + 0.5) * step} 18v${-4.5 * value}`);
  bars.append(shape("path", { d: "M0 18h400", class: "grid" }), shape("path", { d: strokes.join(""), stroke: colourOf(person.id), "stroke-width": 0.7 * step }));
  return bars;
}

function movementBars(person, movements) {
  const columns = list.clientWidth < 560 ? 2 : 3;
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

function portraitOf(person, picture) {
  const canvas = element("canvas", { className: "portrait", width: picture.width, height: picture.height });
  Object.assign(canvas, { role: "img", ariaLabel: `The expression of person ${person.id}, on a 3D face` });
  canvas.getContext("2d").drawImage(picture, 0, 0);
  return canvas;
}

function sentenceOn(person) {
  if (person.calibrating) return "measuring the neutral face";
  // A model that learned one dimension gives null for the other.
  const names = ["arousal", "valence"].filter((name) => person[name] !== null);
  const values = names.map((name) => `${name} ${shown(person[name], 2)}`).join(", ");
  return person.held ? `${values} (held: ${person.reason.replace("_", " ")})` : values;
}

function poseOf([yaw, pitch, roll]) {
  const textContent = `yaw ${shown(yaw, 0)}°, pitch ${shown(pitch, 0)}°, roll ${shown(roll, 0)}°`;
  return element("div", { className: "pose", textContent });
}

export function drawPeople({ reading, features, movements, poses }, portraits) {
  const rows = reading.people.map((person, index) => {
    const number = element("span", { className: "badge", textContent: person.id, ariaHidden: "true" });
    number.style.background = colourOf(person.id);
    const facts = element("div");
    facts.append(number, `Person ${person.id}: ${sentenceOn(person)}`);
    if (poses[index]) facts.append(poseOf(poses[index]));
    facts.append(movements[index].length ? movementBars(person, movements[index]) : featureBars(person, features[index]));

    const row = element("div", { className: person.held ? "person held" : "person" });
    if (portraits[index]) row.append(portraitOf(person, portraits[index]));
    row.append(facts);
    return row;
  });
  list.replaceChildren(...(rows.length ? rows : ["Nobody is in view"]));
}
