// Sends pasted or dropped puzzles to the pool, and lists their records.

import { call, lines } from "./api.js";
import { Board, drawable } from "./board.js";
import { $, count, fromTemplate, say, sentence, write } from "./dom.js";
import * as player from "./player.js";

// A page is no place for a data set, so the rest of a longer input is cancelled.
const maxPuzzles = 200;

const example = `#######
#     #
#@$ . #
# $ . #
#     #
#######
Title: Side by side

########
#   #  #
# $    #
#.#$## #
#. @ $.#
########
Title: The long way

#####
#$ .#
# @ #
#####
Title: Cornered
`;

let running = null; // aborts the request under way

async function solve(body) {
  running?.abort();
  const request = (running = new AbortController());
  player.clear();
  $("results").replaceChildren();
  say($("solve-error"), null);
  write($("outcome"), "Solving…");
  $("stop").hidden = false;

  const notes = [];
  const failure = await collect(body, request.signal, notes).catch((error) => error);
  if (request !== running) return;
  if (request.signal.aborted) notes.push("Stopped.");
  else say($("solve-error"), failure && sentence(failure.message));
  if (failure?.message.includes(" --")) $("reading").open = true; // it names one of the flags there
  request.abort();
  $("stop").hidden = true;
  const shown = $("results").childElementCount;
  write($("outcome"), (shown ? [`${count(shown, "puzzle")}.`, ...notes] : notes).join("\n"));
}

async function collect(body, signal, notes) {
  const query = new URLSearchParams({ metric: $("metric").value, solution: true, grid: true });
  for (const [name, value] of new FormData($("solve"))) if (value) query.set(name, value);
  for await (const line of lines(await call(`v1/solve?${query}`, { method: "POST", body, signal }))) {
    if (signal.aborted) return;
    if (line.warning) notes.push(sentence(line.warning));
    else if (!line.index) throw new Error(line.error);
    else if (line.index <= maxPuzzles) list(line);
    else return void notes.push("The input has more: use submit or the API for all of it.");
  }
}

function list(record) {
  const button = $("results").appendChild(fromTemplate("result"));
  const [thumbnail, name, verdict] = button.children;
  if (drawable(record.grid)) thumbnail.append(new Board(record.grid).element);
  write(name, player.titleOf(record));
  write(verdict, player.verdictOf(record));
  const select = () => {
    for (const other of $("results").children) other.ariaPressed = other === button;
    player.show(record);
  };
  button.addEventListener("click", select);
  if (record.index > 1) return;
  select();
  if ($("solve").contains(document.activeElement)) $("play").focus();
}

$("solve").addEventListener("submit", (event) => {
  event.preventDefault();
  solve($("puzzles").value);
});
$("puzzles").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("solve").requestSubmit();
});
$("example").addEventListener("click", () => solve(($("puzzles").value = example)));
$("stop").addEventListener("click", () => running.abort());

// A file is sent as it is, since it may be compressed or in UTF-16.
$("open").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  if ($("file").files.length) solve($("file").files[0]);
  $("file").value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") solve(event.dataTransfer.files[0]);
  });
}
