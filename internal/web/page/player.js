// Shows one record, and steps through its solution.

import { Board, drawable } from "./board.js";
import { $, count, write } from "./dom.js";

const moveMs = 180;

let board = null;
let moves = "";
let made = 0;
let timer = null;

export const titleOf = (record) => record.name || `Puzzle ${record.index}`;

export function verdictOf(record) {
  if (record.status !== "solved") return record.status;
  return `${count(record.pushes, "push", "pushes")}, ${count(record.moves, "move")}`;
}

export function clear() {
  pause();
  $("player").hidden = true;
}

export function show(record) {
  pause();
  board = drawable(record.grid) ? new Board(record.grid) : null;
  [moves, made] = [record.solution ?? "", 0];
  $("player").hidden = false;
  write($("title"), titleOf(record));
  write($("verdict"), verdictOf(record) + (record.cached ? " · cached" : ""));
  const cause = record.error && `Line ${record.line}: ${record.error}`;
  $("board").replaceChildren(board?.element ?? cause ?? "This grid is too large to draw.");
  $("transport").hidden = !board || !moves;
  $("seek").max = moves.length;
  if (board && moves) seek(0);
  else spell("", "", moves || (board && cause) || "");
}

function seek(move) {
  const target = Math.max(0, Math.min(move, moves.length));
  while (made < target) board.play(moves[made++]);
  while (made > target) board.undo(moves[--made]);
  $("seek").value = made;
  write($("position"), `${board.solved ? "Solved · " : ""}${made} / ${moves.length}`);
  spell(moves.slice(0, Math.max(made - 1, 0)), moves[made - 1] ?? "", moves.slice(made));
}

// Writes the moves before the last one made, that one, and those to come.
function spell(...parts) {
  parts.forEach((part, i) => write($("moves").children[i], part));
}

function play() {
  if (made === moves.length) seek(0);
  write($("play"), "Pause");
  timer = setInterval(() => {
    seek(made + 1);
    if (made === moves.length) pause();
  }, moveMs);
}

function pause() {
  clearInterval(timer);
  timer = null;
  write($("play"), "Play");
}

function jump(move) {
  pause();
  seek(move);
}

$("play").addEventListener("click", () => (timer ? pause() : play()));
$("back").addEventListener("click", () => jump(made - 1));
$("forward").addEventListener("click", () => jump(made + 1));
$("seek").addEventListener("input", () => jump($("seek").valueAsNumber));
$("solver").addEventListener("keydown", (event) => {
  const target = { ArrowLeft: made - 1, ArrowRight: made + 1, Home: 0, End: moves.length }[event.key];
  if (target === undefined || event.altKey || event.metaKey || event.target.closest("form") || !$("transport").checkVisibility()) return;
  event.preventDefault();
  jump(target);
});
