// Each person's colour and dashes. People who are on the page together never share a colour.

// Okabe and Ito's colours come first, which the colour-blind can tell apart.
const COLOURS = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#e2661a", "#b8b000", "#8f7ff0", "#a0a0a0"];
const DASHES = ["none", "8 4", "12 4 2 4", "4 3", "16 4"];
const GOLDEN_ANGLE = 137.5;

const slots = new Map();

export function keepColoursFor(ids) {
  for (const id of slots.keys()) {
    if (!ids.includes(id)) slots.delete(id);
  }
  for (const id of ids.filter((own) => !slots.has(own))) {
    const taken = new Set(slots.values());
    let free = 0;
    while (taken.has(free)) free++;
    slots.set(id, free);
  }
}

export const colourOf = (id) => COLOURS[slots.get(id)] ?? `hsl(${(slots.get(id) * GOLDEN_ANGLE) % 360} 65% 62%)`;

export const penOf = (id) => ({
  stroke: colourOf(id),
  "stroke-dasharray": DASHES[slots.get(id) % DASHES.length],
  "stroke-width": 2.5,
  fill: "none",
});
