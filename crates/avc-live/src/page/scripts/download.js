// Collects every frame's rows while the run goes on, so that they outlast the program.

import { isOver, setStatus } from "./status.js";

const pieces = [];
let letters = 0;
let started = 0;

// Gives whether more may come.
async function fetchRows() {
  const answer = await fetch(`rows/${letters}`);
  if (!answer.ok) return false;
  const { run, text, isFull, end } = await answer.json();
  started = run;
  if (text) pieces.push(text);
  letters += text.length;
  document.getElementById("full").hidden = !isFull;
  if (end) setStatus(end);
  return !end;
}

// The program holds each request for a while, so this needs no timer.
export function collectRows() {
  fetchRows().then(
    (hasMore) => hasMore && collectRows(),
    () => isOver() || setTimeout(collectRows, 1000),
  );
}

export function download() {
  const address = URL.createObjectURL(new Blob(pieces, { type: "text/csv" }));
  const name = `avc-live-${new Date(started).toISOString().replaceAll(":", "-")}.csv`;
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}
