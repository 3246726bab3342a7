// What becomes of a post that gets no answer. Nobody can tell whether it was carried out, so:
//
//   text     is marked as unsaved, and sent again until it is answered
//   a press  is named in a warning. If the user repeats it, it goes as the very same request,
//            which the server carries out only once (editor/requests.py)
//
// A job is one of workshop.js's.
"use strict";

const ANSWER_MS = 8000;
const RETRY_MS = 2000;

const lostTexts = new Map(); // for each form, the job whose text may have been saved
let lostPresses = []; // the jobs that may have been carried out
let overdue = null; // the AbortController of the request on its way, once that is late

// The server's id for a request is made from its address, its contents and these fields.
const STAMPS = ["once", "seen", "stretch"];

// What a job asks for. Two presses of one button agree in this, though the page was drawn afresh.
function contentsOf({ form, action, data }) {
  const fields = [...data].filter(([name]) => !STAMPS.includes(name));
  const values = fields.map(([name, value]) => [name, value.name ?? value, value.size]);
  return JSON.stringify([form.getAttribute("id") ?? action, values]);
}

const lostPressLike = (job) => lostPresses.find((lost) => contentsOf(lost) === contentsOf(job));

// Forgets the lost press that this job repeats, and any that its form sent by itself, as on a tick.
function forgetPressesReplacedBy(job) {
  const repeated = lostPressLike(job);
  lostPresses = lostPresses.filter((lost) => lost !== repeated && (lost.control || lost.form !== job.form));
}

// Makes a press the same request as an earlier one like it, if that was sent and not answered.
function repeatLostPress(job) {
  const lost = job.posts && lostPressLike(job);
  if (!lost?.address) return;
  job.address = lost.address;
  for (const name of STAMPS) {
    if (lost.data.has(name)) job.data.set(name, lost.data.get(name));
  }
}

// The response to a job, and its text. It throws if the request fails or is given up.
async function answerTo(job) {
  const request = new AbortController();
  const watch = host.usesNetwork && setInterval(noteOverdue, ANSWER_MS, job, request);
  try {
    const response = await host.fetch(job.address, {
      method: job.posts ? "POST" : "GET",
      body: job.posts ? job.data : null,
      headers: { "Rollsheet-In-Place": "1" },
      signal: request.signal,
    });
    return { response, text: await response.text() };
  } finally {
    clearInterval(watch);
    overdue = null;
  }
}

// An upload or an import may just be slow, and so is waited for until the user changes something
// else. But text must be sent again, and a live page cannot keep up to date while it waits.
function noteOverdue(job, request) {
  const isUpload = job.posts && [...job.data.values()].some((value) => value.size);
  const isLive = Boolean(document.body.dataset.etag);
  const holdsUpText = queue.some((each) => each.isText);
  overdue = request;
  if (holdsUpText || (isLive && !isUpload)) request.abort();
  else if (queue.some((each) => each.posts)) document.getElementById("overdue").hidden = false;
}

// Notes the job that failed, and those that waited behind it and were never sent.
function noteLost(failed, waiting) {
  const isRetry = lostTexts.has(failed.form) && failed.isText;
  if (failed.isText && !isRetry) lostTexts.set(failed.form, failed);
  const presses = [failed, ...waiting].filter((job) => job.posts && !job.isText);
  for (const job of presses) {
    const earlier = lostPressLike(job);
    // Only a job that was sent has an address, and so an id that a repeat must keep.
    const kept = earlier?.address ? earlier : job;
    kept.isDismissed = false;
    forgetPressesReplacedBy(job);
    lostPresses.push(kept);
  }
  document.getElementById("overdue").hidden = true;
  // A warning that was dismissed does not come back with each try at the same text.
  if (!isRetry) document.getElementById("unreachable").hidden = false;
  showLost();
}

function noteAnswered(job) {
  if (!job.posts) return;
  lostTexts.delete(job.form);
  forgetPressesReplacedBy(job);
  // Once another button of the form has worked, as Heal after a lost Hurt, the next Hurt is a new one.
  if (job.label) lostPresses = lostPresses.filter((lost) => lost.form !== job.form || lost.label === job.label);
}

// Says what still has no answer. An answer to something else does not end the warning.
function showLost() {
  const presses = lostPresses.filter((job) => !job.isDismissed);
  const names = new Set(presses.map((job) => (job.label ? `“${job.label}”` : "Your last change")));
  document.getElementById("lost-names").textContent = new Intl.ListFormat("en-GB").format(names);
  document.getElementById("lost-presses").hidden = !presses.length;
  document.getElementById("lost-text").hidden = !document.querySelector("[data-held=unsent]");
  if (presses.length) document.getElementById("unreachable").hidden = false;
}

function retryText() {
  if (queue.length || document.body.inert || document.querySelector("dialog[open]")) return;
  for (const form of document.querySelectorAll("[data-held=unsent]")) {
    saveLive(form, { typing: form.dataset.live === "typing" && form.contains(document.activeElement) });
  }
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#unreachable [data-dismiss]")) return;
  for (const job of lostPresses) job.isDismissed = true;
});
