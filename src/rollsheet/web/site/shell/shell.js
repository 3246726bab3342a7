// The site's outer page. It keeps Python running in a worker, and shows the workshop in a frame whose
// requests come back here. So the pages are the desktop's, unchanged.

import { element, fail, show, showProgress, showUnsent } from "./footer.js";
import { Frame } from "./frame.js";
import { guideToHomeScreen } from "./home-screen.js";
import { ask } from "./messages.js";
import { install, installed, watchForVersions } from "./versions.js";

const KEEP_AWAKE_MS = 10_000;

function onWorkerMessage({ data }) {
  if (data.progress) showProgress(data.progress);
  if (data.failed) fail(data.failed);
  if (data.compiled) document.body.dataset.compiled = "";
  if (data.storage) element("unreachable").hidden = data.storage === "reached";
  if (data.roster) {
    showUnsent(data.roster.unsent);
    guideToHomeScreen(data.roster.count);
  }
}

function hideStarting() {
  if (element("starting")) show("working", "");
  element("starting")?.remove();
}

// A picture or a style may wait behind slow work. Firefox ends a service worker that hears nothing.
async function relay(frame, message, port) {
  const keepAwake = setInterval(() => navigator.serviceWorker.controller.postMessage("stay awake"), KEEP_AWAKE_MS);
  port.postMessage(await frame.answer(message));
  clearInterval(keepAwake);
}

async function start() {
  const workers = navigator.serviceWorker;
  if (!workers) throw new Error("it needs an https address, and a window that allows service workers");
  const known = await installed();
  // A forced reload takes this page from the host, which may have another version than is installed.
  if (known && !workers.controller) {
    await ask(known.active, "adopt me");
    return location.reload();
  }
  const registration = known ?? (await install());
  const base = await ask(registration.active, "adopt me");
  showProgress({ text: "Starting Python…" });
  const python = new Worker("python.js", { type: "module" });
  python.onmessage = onWorkerMessage;
  python.onerror = () => fail("Python could not start. This browser may be too old.");

  const frame = new Frame(base, (message) => ask(python, message), hideStarting);
  workers.onmessage = ({ data, ports: [port] }) => {
    if (port) relay(frame, data, port);
  };
  frame.openFragment(history.state !== null);
  watchForVersions(registration, frame);

  for (const button of document.querySelectorAll("[data-backs-up]")) {
    button.onclick = () => frame.download(`${base}/backup/campaign.zip`);
  }
  element("take-backup").addEventListener("click", () => frame.go(`${base}/backup`));
  element("reconnect").onclick = async () => {
    showProgress({ text: "Opening storage…" });
    await ask(python, "reconnect");
    show("working", "");
  };
}

start().catch((error) => fail(`Rollsheet cannot start: ${error.message}.`));
