// What the plots are drawn with.

import { colourOf } from "./colours.js";

export const BADGE_RADIUS = 10;

export function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return element;
}

export const label = (x, y, text, anchor = "middle") => shape("text", { x, y, "text-anchor": anchor }, text);
export const upright = (x, y, text) => shape("text", { transform: `translate(${x} ${y}) rotate(-90)`, "text-anchor": "middle" }, text);
export const along = ([low, high], from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);

// A missing point breaks the line.
export function pathThrough(points) {
  const step = (point, index) => (point ? `${points[index - 1] ? "L" : "M"}${point[0].toFixed(1)} ${point[1].toFixed(1)}` : "");
  return points.map(step).join("");
}

// It is drawn at its size on the screen, so that its text never shrinks.
export function sized(svg, heightOf) {
  const width = Math.max(svg.parentElement.clientWidth - 24, 200);
  svg.setAttribute("viewBox", `0 0 ${width} ${heightOf(width)}`);
  return width;
}

// A number beside its point, on the nearest spot that no other has taken.
export function badge(id, [x, y], taken, isInside, className = "") {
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
