// The arousal-valence plane, with each person's point and trail.

import { penOf } from "./colours.js";
import { BADGE_RADIUS, along, badge, label, pathThrough, shape, sized, upright } from "./svg.js";

const TRAIL_SECONDS = 3;

export function drawPlane({ reading, scale }, history) {
  const plane = document.getElementById("plane");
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
