// Arousal and valence over the last seconds.

import { penOf } from "./colours.js";
import { BADGE_RADIUS, along, badge, label, pathThrough, shape, sized, upright } from "./svg.js";

// Held values are a row of dots, from the last fresh one on.
function curvesOf(id, moments, at) {
  const fresh = moments.map((own) => (own?.held ? null : at(own)));
  const held = moments.map((own, place) => (own?.held || moments[place + 1]?.held ? at(own) : null));
  const dots = { "stroke-dasharray": "0 6", "stroke-linecap": "round" };
  return [
    shape("path", { d: pathThrough(fresh), ...penOf(id), class: "curve" }),
    shape("path", { d: pathThrough(held), ...penOf(id), ...dots, class: "held" }),
  ];
}

export function drawCurves({ reading, trace, scale, seconds }, history) {
  const svg = document.getElementById("trace");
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
      ...[...history].flatMap(([id, moments]) => curvesOf(id, moments, at)),
      ...lasts.map(([id, point]) => badge(id, point, taken, isInside)),
    ];
  };
  const bottom = 10 + 2 * height + gap;
  svg.replaceChildren(
    ...panel("arousal", 10),
    ...panel("valence", 10 + height + gap),
    ...span.map((time) => label(x(time), bottom + 17, time.toFixed(1))),
    label((48 + right) / 2, bottom + 30, "time (s)"),
  );
}
