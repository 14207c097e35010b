// On a phone, a game's log and then its map give up some height, so that the answers beneath them need no scrolling.

const ANSWERS = ".question > :is(.actions, button, form), .question .option:not(.drastic)";
const PADDING = 6; // pixels under the last answer
const LEAST_LOG = 52; // pixels
const LEAST_LOG_WITH_NEWS = 34;
// Shares of the game's height. Less is taken from a map on which the answer may be given.
const MOST_TAKEN = 0.22;
const MOST_TAKEN_IN_USE = 0.1;

/** Sets two lengths on the `frame`, which only a phone's style reads. They hold until the next question. */
export function makeRoom(frame, dock, log, isMapInUse) {
  const set = (name, pixels) => frame.style.setProperty(name, `${Math.ceil(Math.max(0, pixels))}px`);
  set("--from-log", 0);
  set("--from-map", 0);
  const last = [...dock.querySelectorAll(ANSWERS)].at(-1);
  if (!last?.checkVisibility()) return;
  last.style.position = "static"; // it may be held at the foot of the dock
  const short = last.getBoundingClientRect().bottom + PADDING - dock.getBoundingClientRect().bottom;
  last.style.position = "";
  const least = dock.querySelector(".news") ? LEAST_LOG_WITH_NEWS : LEAST_LOG;
  const fromLog = Math.max(0, Math.min(short, log.offsetHeight - least));
  const most = frame.clientHeight * (isMapInUse ? MOST_TAKEN_IN_USE : MOST_TAKEN);
  set("--from-log", fromLog);
  set("--from-map", Math.min(short - fromLog, most));
}
