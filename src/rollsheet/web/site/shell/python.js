// The worker that runs Python. A request is answered only once its changes are in lasting storage,
// and one tab at a time works on what is stored. `host.py` is its other half.

import { loadPyodide } from "./parts/pyodide.mjs";
import { keptFile } from "./files.js";
import { Mirror, NAME, Storage, stamps, writeFile } from "./storage.js";

const PROGRAM = "/program";
const STORED = "/stored";
const COMPILED_LIBRARY = "/tmp/library.zip";
const FULL = "this browser's storage is full, so the change was not saved. Download a backup, make room on this device, then repeat the change";

const storage = new Storage();
const installs = new Map(); // packages that are on their way, by name
let pyodide, about, host, mirror;
const started = start();
let queue = started;
started.catch((error) => {
  console.error(error);
  postMessage({ failed: `Rollsheet cannot start: ${error.message.trim().split("\n").pop()}` });
});

function reportProgress(text, share) {
  postMessage({ progress: { text, share } });
}

async function part(name) {
  return new Uint8Array(await (await fetch(`parts/${name}`)).arrayBuffer());
}

// Calls one of the host's methods with plain values, and leaves nothing behind in Python's memory.
function call(method, ...values) {
  const given = values.map((value) => pyodide.toPy(value));
  const result = host[method](...given);
  const plain = result?.toJs?.({ dict_converter: Object.fromEntries }) ?? result;
  for (const proxy of [...given, result]) proxy?.destroy?.();
  return plain;
}

async function start() {
  about = await (await fetch("parts/site.json")).json();
  const kept = await storage.note("compiled");
  const compiled = kept?.program === about.program && kept;
  const library = compiled ? { stdLibURL: URL.createObjectURL(new Blob([compiled.library])) } : {};
  pyodide = await loadPyodide({ indexURL: new URL("parts/", location).href, ...library });

  reportProgress("Opening the workshop…");
  if (compiled) for (const [path, data] of compiled.files) writeFile(pyodide.FS, path, data);
  else pyodide.unpackArchive(await part("program"), "xztar", { extractDir: PROGRAM });
  pyodide.runPython(`import gc, sys; gc.set_threshold(100_000); sys.path.insert(0, "${PROGRAM}")`);
  const bytecode = pyodide.pyimport("rollsheet.web.site.bytecode");
  bytecode.keep_templates_in(PROGRAM);
  const { Host } = pyodide.pyimport("rollsheet.web.site.host");
  host = Host(STORED, "/later", new URL(".", location).href, Object.keys(about.later));
  mirror = new Mirror(storage, pyodide.FS, STORED);
  const rules = about.rules && (await part("rules.zip"));
  await navigator.locks.request(NAME, async () => {
    await mirror.load();
    if (rules) call("take_rules", rules);
    await mirror.save().catch((error) => {
      mirror.rollBack();
      postMessage({ failed: `The table's rules could not be stored: ${error.message}` });
    });
  });
  setTimeout(reportUnsent, 500);
  // If there is no room to keep it, the next start is merely as slow as this one.
  if (!compiled) setTimeout(() => compile(bytecode).catch(console.warn), 1000);
}

// Compiles the program in idle moments and stores the result, so that the next start is quicker.
async function compile(bytecode) {
  const { FS } = pyodide;
  const library = pyodide.runPython("next(each for each in sys.path if each.endswith('.zip'))");
  for (const _ of bytecode.compile_in_steps(PROGRAM, library, COMPILED_LIBRARY)) {
    await new Promise((resolve) => setTimeout(resolve));
    await queue;
  }
  const files = [...stamps(FS, PROGRAM)].map(([path]) => [path, FS.readFile(path)]);
  await storage.write({ compiled: { program: about.program, library: FS.readFile(COMPILED_LIBRARY), files } });
  FS.unlink(COMPILED_LIBRARY);
  postMessage({ compiled: true });
}

// Tells the page which characters have not been sent or backed up, once a run of changes has ended.
let unsentTimer = null;
function reportUnsent() {
  const post = () => postMessage({ roster: { unsent: call("unsent"), count: call("count") } });
  clearTimeout(unsentTimer);
  unsentTimer = setTimeout(() => queue.then(post), 300);
}

// Python does one thing at a time, in the order asked.
function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

// Takes in what other tabs have saved. Gives the error if storage is out of reach.
async function catchUp() {
  try {
    if (await mirror.catchUp()) reportUnsent();
    postMessage({ storage: "reached" });
    return null;
  } catch (error) {
    postMessage({ storage: "unreachable" });
    return error;
  }
}

// Runs one request and stores its changes. If they cannot be stored, they are undone.
async function attempt(request) {
  const unreachable = await catchUp();
  const reply = call("answer", request);
  if (reply.needs || reply.failed) {
    mirror.rollBack();
    return reply;
  }
  try {
    // A tab that has not caught up could save over another's work.
    if (unreachable && mirror.hasChanged()) throw unreachable;
    if (await mirror.save()) reportUnsent();
    return reply;
  } catch (error) {
    mirror.rollBack();
    const isFull = error.name === "QuotaExceededError";
    if (!isFull) postMessage({ storage: "unreachable" });
    // Looking at a page, or downloading a backup, only leaves notes. It must work without storage.
    if (request.method === "GET") return reply;
    return { failed: isFull ? FULL : `this browser's storage failed, so nothing was saved: ${error.message}` };
  }
}

// Fetches a package and unpacks it, and says whether it could. Other requests go on meanwhile.
async function install({ file, title, ...details }) {
  const text = `Fetching ${title} (${Math.max(1, Math.round(details.size / 1e6))} MB)…`;
  let done = 0;
  const onBytes = (bytes) => {
    done += bytes;
    reportProgress(text, done / details.size);
  };
  try {
    reportProgress(text, 0);
    const wheel = new Uint8Array(await (await keptFile(`parts/${file}`, details, onBytes)).arrayBuffer());
    reportProgress(`Starting ${title}…`);
    await inTurn(() => call("install", wheel));
    return true;
  } catch {
    return false;
  }
}

function refuse(request, cause) {
  return { ...call("refuse", request, cause), refused: cause };
}

async function answer(request) {
  const reply = await inTurn(async () => {
    const tried = await navigator.locks.request(NAME, () => attempt(request));
    return tried.failed ? refuse(request, tried.failed) : tried;
  });
  if (!reply.needs) return reply;
  const wanted = about.later[reply.needs];
  if (!installs.has(reply.needs)) installs.set(reply.needs, install(wanted).finally(() => installs.delete(reply.needs)));
  const lacking = `this needs ${wanted.title}, which is fetched when it is first used. Connect, take any new version that is offered, and try again`;
  const outcome = (await installs.get(reply.needs)) ? await answer(request) : await inTurn(() => refuse(request, lacking));
  reportProgress("");
  return outcome;
}

async function reconnect() {
  await inTurn(() => navigator.locks.request(NAME, catchUp));
}

onmessage = async ({ data: message, ports: [port] }) => {
  try {
    await started;
  } catch {
    return; // the page has been told why
  }
  try {
    port.postMessage(message === "reconnect" ? await reconnect() : await answer(message));
  } catch (error) {
    console.error(error);
    postMessage({ failed: "Python has stopped, and the last change was not saved." });
  }
};
