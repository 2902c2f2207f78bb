// The picture, with each face's box and number.

import { colourOf } from "./colours.js";

const LEAST_TEXT_PIXELS = 15;

export function drawVideo(picture, { reading, width }) {
  const canvas = document.getElementById("video");
  Object.assign(canvas, { width: 960, height: (960 * picture.height) / picture.width });
  const shrinking = Math.max(canvas.width / canvas.clientWidth, canvas.height / canvas.clientHeight);
  const text = Math.max(20, LEAST_TEXT_PIXELS * shrinking);
  const pen = canvas.getContext("2d");
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  Object.assign(pen, { lineWidth: text / 6, font: `bold ${text}px system-ui` });

  const drawBox = (bounds, name, colour, isDashed) => {
    const [x, y, across, down] = ["x", "y", "width", "height"].map((key) => (bounds[key] * canvas.width) / width);
    pen.strokeStyle = pen.fillStyle = colour;
    pen.setLineDash(isDashed ? [6, 6] : []);
    pen.strokeRect(x, y, across, down);

    const [wide, high] = [pen.measureText(name).width + 12, 1.3 * text];
    const left = Math.max(0, Math.min(x, canvas.width - wide));
    const top = Math.max(0, Math.min(y + down, canvas.height - high));
    pen.fillRect(left, top, wide, high);
    pen.fillStyle = "black";
    pen.fillText(name, left + 6, top + text);
  };
  for (const { id, bounds, reason } of reading.unread) drawBox(bounds, `${id}: ${reason.replace("_", " ")}`, "#d0d0d0", true);
  for (const { id, bounds, held } of reading.people) drawBox(bounds, held ? `${id} held` : `${id}`, colourOf(id), held);
}
