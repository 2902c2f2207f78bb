// The line that says what the run is doing.

const line = document.getElementById("status");
const FINAL = ["ended", "stopped", "failed", "replaced"];
// With these, what the page shows is no longer true.
const OUTDATED = ["slow", "stalled", "failed", "lost", "replaced"];

let status = { source: "waiting" };
let isPaused = false;

function show() {
  const sentence = {
    waiting: "Waiting for the first frame",
    live: isPaused ? "Paused; the source goes on" : "Live",
    slow: `Processing is slow: this frame has taken ${status.seconds} s`,
    stalled: `The source has stalled: no frame for ${status.seconds} s`,
    ended: "The source has ended",
    stopped: "The run was stopped",
    failed: `The source has failed: ${status.cause}`,
    lost: "The program no longer answers",
    replaced: "Another run has this port; open the address that it printed. The download still holds this run",
  }[status.source];
  // Screen readers announce each change.
  if (line.textContent !== sentence) line.textContent = sentence;
  line.classList.toggle("old", status.source !== "live");
  document.querySelector("main").classList.toggle("old", OUTDATED.includes(status.source));
}

export const isOver = () => FINAL.includes(status.source);

export function setStatus(latest) {
  if (!isOver()) status = latest;
  show();
}

export function setPaused(value) {
  isPaused = value;
  show();
}
