// While the table is open, a page asks for itself a few times a second, and the server answers only
// if its etag has changed. That needs no connection to be kept, so a phone that wakes catches up.
"use strict";

const POLL_MS = 400;

let pressing = false;

// A page that was drawn before the user's latest change would hide that change. Nor may the page
// move under a finger, or behind an open dialog.
const isSafeToRedraw = (jobsBefore) =>
  jobsSent === jobsBefore && !queue.length && !pressing && !document.querySelector("dialog[open]");

async function refresh() {
  const jobsBefore = jobsSent;
  const response = await fetch(here(), {
    headers: { "Rollsheet-In-Place": "1", "Rollsheet-Refresh": document.body.dataset.etag },
    signal: AbortSignal.timeout(ANSWER_MS),
  });
  if (!response.ok) throw new Error(response.statusText);
  const text = await response.text();
  document.getElementById("disconnected").hidden = true;
  if (text && isSafeToRedraw(jobsBefore)) showNewPage(new DOMParser().parseFromString(text, "text/html"));
}

function showNewPage(page) {
  const notices = document.getElementById("notices");
  if (page.body.dataset.page === document.body.dataset.page) {
    page.getElementById("notices").replaceWith(notices.cloneNode(true));
    showAnswer(page, {});
  } else if (page.body.dataset.refused && hasTypedText()) {
    // What was typed stays in sight, with the reason that the page has gone.
    morph(notices, page.getElementById("notices"), {});
  } else {
    location.reload();
  }
}

async function poll() {
  const isWatched = !document.hidden && !document.body.inert;
  if (document.body.dataset.etag && isWatched && isSafeToRedraw(jobsSent)) {
    await refresh().catch(() => {
      document.getElementById("disconnected").hidden = false;
    });
  }
  setTimeout(poll, POLL_MS);
}

// A seat's key comes after the #, and leaves the address bar at once.
function joinWithKeyInAddress() {
  const form = document.getElementById("join");
  if (!form || !location.hash || location.hash.slice(1) === form.dataset.seated) return;
  form.elements.key.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  form.submit();
}

for (const name of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "change", "blur"]) {
  addEventListener(name, () => { pressing = name === "pointerdown"; }, { capture: name !== "blur" });
}
addEventListener("hashchange", joinWithKeyInAddress);
joinWithKeyInAddress();
setTimeout(poll, POLL_MS);
