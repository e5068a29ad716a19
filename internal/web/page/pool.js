// The pool's figures, its plot and its workers.

import { $, compact, count, percent, whole, write } from "./dom.js";
import { showRows } from "./rows.js";

const minute = 60000;

export function showPool({ pool, workers, keeper, queue, history }) {
  write($("pool"), pool);
  write($("rate"), compact(Math.round(history.at(-1)?.puzzles ?? 0)));
  write($("queued"), compact(queue.chunks));
  write($("answers"), keeper ? compact(keeper.answers) : "–");
  write($("hit-rate"), keeper?.lookups ? percent(keeper.hit_rate) : "–");
  $("no-keeper").hidden = keeper !== null;
  plot(history);

  const threads = workers.reduce((sum, worker) => sum + worker.threads, 0);
  write($("threads"), `${count(workers.length, "worker")}, ${count(threads, "thread")}`);
  showRows($("workers"), "worker-row", workers, (worker) => worker.name, (row, worker) => {
    const [name, busy, rate, total] = row.cells;
    write(name.firstChild, worker.name);
    name.lastChild.hidden = worker.name !== keeper?.name;
    write(busy, `${worker.busy} / ${worker.threads}`);
    write(rate, whole(worker.rate));
    write(total, whole(worker.puzzles));
  });
}

function plot(history) {
  const times = history.map((sample) => Date.parse(sample.time));
  const minutes = Math.max(1, Math.ceil((times.at(-1) - times[0]) / minute) || 0);
  const peak = Math.max(0, ...history.map((sample) => sample.puzzles));
  const top = roundUp(Math.max(peak, 1));
  const xs = times.map((time) => 100 - (100 * (times.at(-1) - time)) / (minutes * minute));

  for (const [series, field] of [["all", "puzzles"], ["cached", "cached"]]) {
    const points = history.map((sample, i) => `${xs[i]},${99 - (98 * sample[field]) / top}`).join(" ");
    $("plot").querySelector(`.${series}.line`).setAttribute("d", peak ? `M${points}` : "");
    $("plot").querySelector(`.${series}.area`).setAttribute("d", peak ? `M${xs[0]},100 ${points} 100,100` : "");
  }
  write($("plot-top"), peak ? `${compact(top)} a second` : "Nothing solved lately");
  write($("plot-start"), `${count(minutes, "minute")} ago`);
  $("plot").ariaLabel = `Throughput peaked at ${count(Math.round(peak), "puzzle")} a second in the last ${count(minutes, "minute")}`;
}

// Rounds up to one significant digit.
function roundUp(n) {
  const unit = 10 ** Math.floor(Math.log10(n));
  return unit * Math.ceil(n / unit);
}
