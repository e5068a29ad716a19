// Keeps the page in step with the pool, and asks for the token when it must.

import { call, hasToken, setToken, Unauthorized } from "./api.js";
import { $, say, sentence } from "./dom.js";
import { showJobs } from "./jobs.js";
import { showPool } from "./pool.js";
import "./solver.js";

const refreshMs = 1000;
const patienceMs = 10000;
const main = document.querySelector("main");

let timer;
let latest = 0; // only the latest refresh may change the page

async function refresh() {
  clearTimeout(timer);
  if (document.hidden) return;
  const turn = ++latest;
  const status = await call("v1/status", { signal: AbortSignal.timeout(patienceMs) })
    .then((reply) => reply.json())
    .catch((error) => error);
  if (turn !== latest) return;
  if (status instanceof Unauthorized) return askForToken();
  timer = setTimeout(refresh, refreshMs);
  if (status instanceof Error) return say($("outage"), `${sentence(status.message)} Trying again…`);

  say($("outage"), null);
  $("sign-in").hidden = true;
  main.hidden = false;
  showPool(status);
  showJobs(status.jobs, refresh);
}

function askForToken() {
  say($("outage"), null);
  main.hidden = true;
  $("sign-in").hidden = false;
  $("wrong-token").hidden = !hasToken();
  $("token").select();
}

$("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken($("token").value.trim());
  refresh();
});
document.addEventListener("visibilitychange", refresh);
refresh();
