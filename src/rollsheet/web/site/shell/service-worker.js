// Keeps one whole version of the site for use offline, and hands the workshop's requests to the tab
// whose Python answers them. `rollsheet site` writes FILES above this, so any change makes a new worker.

const SCOPE = new URL(registration.scope);
const CACHE = `rollsheet ${SCOPE.pathname}`;
const PAGE = /^-\/([^/]+)(\/.*)?$/; // the tab's id, then the page's path
// The typesetter stops Python if it may not evaluate script. index.html has a stricter policy of its own.
const POLICY = "default-src 'self'; script-src 'self' 'unsafe-eval'; connect-src 'self' blob:";
const PAGE_POLICY = "default-src 'self'; form-action 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'self'";

// A file is kept under its hash, so two versions never mix, and share what has not changed.
const keyOf = (name) => new URL(`${name}?${encodeURIComponent(FILES[name].integrity)}`, SCOPE).href;

async function stored(name, onBytes = () => {}) {
  const cache = await caches.open(CACHE);
  const found = await cache.match(keyOf(name));
  if (found) {
    onBytes(FILES[name].size);
    return found;
  }
  const response = await fetch(keyOf(name), { cache: "no-store" });
  const counter = new TransformStream({
    transform(chunk, next) {
      onBytes(chunk.length);
      next.enqueue(chunk);
    },
  });
  const data = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
  const hash = String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", data)));
  if (`sha256-${btoa(hash)}` !== FILES[name].integrity) throw new Error(`${name} is not of this version`);
  const headers = { "Content-Type": FILES[name].type, "Content-Security-Policy": POLICY };
  await cache.put(keyOf(name), new Response(data, { headers }));
  return cache.match(keyOf(name));
}

function progress(names, report) {
  const total = names.reduce((sum, name) => sum + FILES[name].size, 0);
  let done = 0;
  return (bytes) => report((done += bytes) / total);
}

async function install() {
  // Whoever has printed offline with the old version can do so with the new.
  const had = (await (await caches.open(CACHE)).keys()).map(({ url }) => new URL(url).pathname);
  const hadOne = (name) => had.some((path) => path.includes(`/${name.split("-")[0]}-`));
  const names = Object.keys(FILES).filter((name) => !FILES[name].later || hadOne(name));
  const tabs = await clients.matchAll({ includeUncontrolled: true });
  const onBytes = progress(names, (share) => {
    for (const tab of tabs) tab.postMessage({ text: "Fetching Rollsheet, this once…", share });
  });
  await Promise.all(names.map((name) => stored(name, onBytes)));
}

async function dropOldVersions() {
  if (registration.installing) return; // a still newer version's files are arriving
  const cache = await caches.open(CACHE);
  const wanted = new Set(Object.keys(FILES).map(keyOf));
  for (const { url } of await cache.keys()) if (!wanted.has(url)) await cache.delete(url);
}

async function file(name) {
  const channel = FILES[name].later && new BroadcastChannel(CACHE);
  return stored(name, progress([name], (share) => channel && channel.postMessage(share)));
}

// Waiting on a tab that has closed would hold up a new version.
function answerOn(port, tab) {
  let watch;
  return new Promise((resolve, reject) => {
    port.onmessage = ({ data }) => resolve(data);
    watch = setInterval(async () => (await clients.get(tab.id)) ?? reject(new Error("the tab has closed")), 1000);
  }).finally(() => clearInterval(watch));
}

async function page(request, id, path) {
  const { search } = new URL(request.url);
  if (request.destination === "document") return Response.redirect(`${SCOPE}#${path}${search}`);
  // After a reload, the browser's history still names the tab by its old id.
  const tab = (await clients.get(id)) ?? (await clients.matchAll()).find((each) => each.frameType === "top-level");
  const form = [];
  const uploads = [];
  for (const [name, value] of request.method === "POST" ? await request.formData() : []) {
    if (typeof value === "string") form.push([name, value]);
    else if (value.name) uploads.push([name, value.name, new Uint8Array(await value.arrayBuffer())]);
  }
  const { port1, port2 } = new MessageChannel();
  const base = `${SCOPE.pathname}-/${id}`;
  const headers = [...request.headers.keys()];
  tab.postMessage({ method: request.method, base, path, query: search.slice(1), form, uploads, headers }, [port2]);
  const reply = await answerOn(port1, tab);
  const sent = new Headers([...reply.headers, ["Content-Security-Policy", PAGE_POLICY], ["X-Content-Type-Options", "nosniff"]]);
  if (sent.has("Location")) return Response.redirect(new URL(sent.get("Location"), request.url), reply.status);
  return new Response(reply.body, { status: reply.status, headers: sent });
}

// Another site may link to a page, and do nothing else: not even post a form to one.
const isOurs = (request) => request.referrer.startsWith(SCOPE.href) || request.destination === "document";

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(dropOldVersions()));

addEventListener("message", (event) => {
  if (event.data === "take over") skipWaiting();
  if (event.data === "adopt me") {
    event.waitUntil(clients.claim().then(() => event.ports[0].postMessage(`${SCOPE.pathname}-/${event.source.id}`)));
  }
});

addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== SCOPE.origin || !pathname.startsWith(SCOPE.pathname)) return;
  const name = pathname.slice(SCOPE.pathname.length).replace(/^index\.html$/, "");
  const [, id, path = "/"] = name.match(PAGE) ?? [];
  const ready = `parts/${path.slice("/static/".length)}`;
  if (id && path.startsWith("/static/") && Object.hasOwn(FILES, ready)) event.respondWith(file(ready));
  else if (id && isOurs(event.request)) event.respondWith(page(event.request, id, path));
  else if (Object.hasOwn(FILES, name)) event.respondWith(file(name));
});
