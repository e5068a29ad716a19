// The table of jobs: those under way first, then the newest.

import { call } from "./api.js";
import { $, say, sentence, whole, write } from "./dom.js";
import { showRows } from "./rows.js";

const maxRows = 200;
const started = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });

const underWay = (job) => job.state === "open" || job.state === "running";

export function showJobs(jobs, onChange) {
  const shown = jobs.toReversed().sort((a, b) => underWay(b) - underWay(a)).slice(0, maxRows);
  write($("job-count"), jobs.length ? `${whole(jobs.filter(underWay).length)} of ${whole(jobs.length)} under way` : "");
  showRows($("jobs"), "job-row", shown, (job) => job.id, (row, job) => {
    const [id, state, metric, puzzles, progress, created, action] = row.cells;
    row.dataset.state = job.state;
    write(id.firstChild, job.id);
    write(state.firstChild, job.state);
    write(metric, job.metric);
    write(puzzles, whole(job.puzzles) + (job.state === "open" ? "+" : ""));
    write(created, started.format(new Date(job.created)));
    Object.assign(progress.firstChild, {
      max: Math.max(job.chunks, 1),
      value: job.chunks_done,
      title: `${whole(job.chunks_done)} of ${whole(job.chunks)} chunks`,
    });
    Object.assign(action.firstChild, {
      hidden: !underWay(job),
      ariaLabel: `Cancel job ${job.id}`,
      onclick: () => cancel(job.id).then(onChange),
    });
  });
}

async function cancel(id) {
  say($("job-error"), null);
  await call(`v1/jobs/${id}/cancel`, { method: "POST" }).catch((error) => {
    say($("job-error"), `Job ${id} was not cancelled. ${sentence(error.message)}`);
  });
}
