// The page that stays. It keeps Python running in a worker, and shows the workshop in a frame whose
// requests the service worker hands back here. So the pages are the desktop's, unchanged.

const element = (id) => document.getElementById(id);
const frame = Object.assign(document.createElement("iframe"), { title: "The workshop", allow: "clipboard-write" });
let base = ""; // the path that the frame's pages are under
let python = null;
let unsent = [];
let isRefused = false;

function show(id, text) {
  element(id).hidden = !text;
  element(id).firstElementChild.textContent = text ?? "";
}

function showProgress({ text, share }) {
  show("working", text);
  const bar = element("working").lastElementChild;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

function fail(text) {
  show("working", "");
  show("failed", text);
}

function showUnsent() {
  const count = `${unsent.length} unsent`;
  element("unsent").hidden = !unsent.length;
  document.querySelector("summary").textContent = isRefused
    ? `${count}; storage may be cleared`
    : `${count}, only on this device`;
  element("names").textContent = `Changed since last sent or backed up: ${unsent.join(", ")}.`;
  element("refused").hidden = !isRefused;
}

// Asking waits until there is something to lose, because a browser may put the question to its user.
let asked = null;
function keepStorage() {
  asked ??= navigator.storage.persist().then((granted) => {
    isRefused = !granted;
    showUnsent();
  });
}

// Messages

function ask(target, message) {
  const { port1, port2 } = new MessageChannel();
  target.postMessage(message, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

// Browsers differ over a download from a service worker, and all of them save a blob.
function save(reply, disposition) {
  const address = URL.createObjectURL(new Blob([reply.body], { type: new Headers(reply.headers).get("Content-Type") }));
  const name = decodeURIComponent(disposition.split("''")[1]);
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, address);
}

async function relay(request, port) {
  const reply = await ask(python, request);
  const disposition = new Headers(reply.headers).get("Content-Disposition");
  if (disposition) save(reply, disposition);
  // The frame stays where it is. With no type, Chromium would start to download the nothing.
  port.postMessage(disposition ? { status: 204, headers: [["Content-Type", "text/html"]] } : reply);
}

function hear({ data }) {
  if (data.progress) showProgress(data.progress);
  if (data.failed) fail(data.failed);
  if (data.compiled) document.body.dataset.compiled = "";
  if (data.unsent) {
    unsent = data.unsent;
    if (unsent.length) keepStorage();
    showUnsent();
  }
}

// The frame, whose address is kept in this page's fragment

function wantedPage() {
  const wanted = location.hash.slice(1);
  if (wanted.startsWith("character=")) return `${base}/import#${wanted}`;
  const { pathname, search } = new URL(base + (wanted.startsWith("/") ? wanted : "/"), location);
  return pathname.startsWith(`${base}/`) ? pathname + search : `${base}/`;
}

function followFrame() {
  const { pathname, search } = frame.contentWindow.location;
  const page = `#${pathname.replace(/^.*?\/-\/[^/]+/, "")}${search}`;
  if (page !== location.hash) history.replaceState(null, "", page);
  document.title = frame.contentDocument.title;
}

frame.addEventListener("load", () => {
  if (element("starting")) show("working", "");
  element("starting")?.remove();
  frame.contentWindow.focus();
  followFrame();
  // An answer that is laid over the page may change its address.
  new MutationObserver(followFrame).observe(frame.contentDocument.body, { attributeFilter: ["data-address"] });
  // Chromium sends a link with this attribute past the service worker.
  frame.contentDocument.addEventListener("click", ({ target }) => {
    target.closest("a[download]")?.removeAttribute("download");
  });
});

// Installing and starting

function settled(worker) {
  return new Promise((resolve) => {
    worker.addEventListener("statechange", () => worker.state !== "installing" && resolve(worker.state));
  });
}

async function offerUpdate(registration) {
  if (registration.installing) await settled(registration.installing);
  element("update").hidden = !registration.waiting;
  element("restart").onclick = () => registration.waiting?.postMessage("take over");
}

async function installed() {
  const workers = navigator.serviceWorker;
  const known = await workers.getRegistration();
  if (known?.active && known.scope === new URL(".", location).href) return known;
  const registration = await workers.register("service-worker.js");
  if (registration.installing && (await settled(registration.installing)) === "redundant") {
    throw new Error("it could not be fetched and stored whole. Check the connection, and that this device has room");
  }
  if (!registration.active) await settled(registration.waiting);
  return registration;
}

async function start() {
  const workers = navigator.serviceWorker;
  if (!workers) throw new Error("it needs an https address, and a window that allows service workers");
  workers.onmessage = ({ data, ports: [port] }) => {
    if (port) relay(data, port);
    else if (!python) showProgress(data);
  };
  const registration = await installed();
  base = await ask(registration.active, "adopt me");
  showProgress({ text: "Starting Python…" });
  python = new Worker("python.js", { type: "module" });
  python.onmessage = hear;
  python.onerror = () => fail("Python could not start. This browser may be too old.");
  frame.src = wantedPage();
  document.querySelector("footer").before(frame);

  const serving = registration.active;
  workers.addEventListener("controllerchange", () => workers.controller !== serving && location.reload());
  registration.addEventListener("updatefound", () => offerUpdate(registration));
  offerUpdate(registration);
  addEventListener("hashchange", () => frame.contentWindow.location.replace(wantedPage()));
  // Offline there is no new version to be had, and that is no fault.
  registration.update().catch(() => {});
}

element("again").onclick = () => location.reload();
element("backup").onclick = () => frame.contentWindow.location.assign(`${base}/backup/campaign.zip`);
start().catch((error) => fail(`Rollsheet cannot start: ${error.message}.`));
