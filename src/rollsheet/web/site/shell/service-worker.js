// Serves one whole version of the site offline, and hands the workshop's requests to the tab whose
// Python answers them. `rollsheet site` writes FILES above this, so any change makes a new worker.
// It also copies in files.js and messages.js, since not every browser lets a service worker import.

const PAGE = /^-\/([^/]+)(\/.*)?$/; // the tab's id, then the page's path
const PAGE_POLICY = "default-src 'self'; form-action 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'self'";

const file = (name) => keptFile(name, FILES[name]);

// A page names its styles and scripts with its Python's start, so the next page can reuse them.
async function asset(name, search) {
  const { body, headers } = await file(name);
  const response = new Response(body, { headers });
  if (search.startsWith("?started=")) response.headers.set("Cache-Control", "private, max-age=86400, immutable");
  return response;
}

async function dropOldVersions() {
  if (registration.installing) return; // a still newer version's files are arriving
  const cache = await caches.open(CACHE);
  const wanted = new Set(Object.keys(FILES).map((name) => keyOf(name, FILES[name])));
  for (const { url } of await cache.keys()) if (!wanted.has(url)) await cache.delete(url);
}

// Waiting on a tab that has closed would hold up a new version.
function askWhileOpen(tab, message) {
  let watch;
  return new Promise((resolve, reject) => {
    ask(tab, message).then(resolve);
    watch = setInterval(async () => (await clients.get(tab.id)) ?? reject(new Error("the tab has closed")), 1000);
  }).finally(() => clearInterval(watch));
}

async function page(request, id, path) {
  if (request.destination === "document") return Response.redirect(`${SCOPE}#${path}${new URL(request.url).search}`);
  const tab = await clients.get(id);
  if (!tab) return Response.error();
  const message = await messageOf(request, `${SCOPE.pathname}-/${id}`);
  const reply = await askWhileOpen(tab, { ...message, isPage: request.mode === "navigate" });
  const headers = new Headers([...reply.headers, ["Content-Security-Policy", PAGE_POLICY], ["X-Content-Type-Options", "nosniff"]]);
  if (headers.has("Location")) return Response.redirect(new URL(headers.get("Location"), request.url), reply.status);
  return responseOf({ ...reply, headers });
}

// Another site may link to a page, and do nothing else: not even post a form to one.
const isOurs = (request) => request.referrer.startsWith(SCOPE.href) || request.destination === "document";

// On a first visit the page has fetched everything already. It also takes over if this is cut short.
addEventListener("install", (event) => event.waitUntil(keepVersion(FILES)));
addEventListener("activate", (event) => event.waitUntil(dropOldVersions()));

// A third message, "stay awake", has done its work by arriving.
addEventListener("message", (event) => {
  if (event.data === "take over") skipWaiting();
  if (event.data === "adopt me") {
    event.waitUntil(clients.claim().then(() => event.ports[0].postMessage(`${SCOPE.pathname}-/${event.source.id}`)));
  }
});

addEventListener("fetch", (event) => {
  const { origin, pathname, search } = new URL(event.request.url);
  if (origin !== SCOPE.origin || !pathname.startsWith(SCOPE.pathname)) return;
  // Whoever asks for a file by its hash is fetching it to keep, and must not depend on this worker.
  if (search.startsWith("?sha256-")) return;
  const name = pathname.slice(SCOPE.pathname.length).replace(/^index\.html$/, "");
  const [, id, path = "/"] = name.match(PAGE) ?? [];
  const ready = `parts/${path.slice("/static/".length)}`;
  if (id && path.startsWith("/static/") && Object.hasOwn(FILES, ready)) event.respondWith(asset(ready, search));
  else if (id && isOurs(event.request)) event.respondWith(page(event.request, id, path));
  else if (Object.hasOwn(FILES, name)) event.respondWith(file(name));
});
