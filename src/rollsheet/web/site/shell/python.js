// The worker that runs Python. A request is answered only once its changes are in lasting storage,
// and one tab at a time works on what is stored. `host.py` is its other half.

import { loadPyodide } from "./parts/pyodide.mjs";
import { Mirror, NAME, Storage, stamps, writeFile } from "./storage.js";

const PROGRAM = "/program";
const STORED = "/stored";
const COMPILED_LIBRARY = "/tmp/library.zip";
const FULL = "this browser's storage is full, so the change was not saved. Download a backup, make room on this device, then repeat the change";

let pyodide, about, host, storage, mirror;
let queue = start();
queue.catch((error) => {
  console.error(error);
  postMessage({ failed: `Rollsheet cannot start: ${error.message.trim().split("\n").pop()}` });
});

function report(text, share) {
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
  [storage, about] = await Promise.all([Storage.open(), fetch("parts/site.json").then((it) => it.json())]);
  const kept = await storage.note("compiled");
  const compiled = kept?.program === about.program && kept;
  const library = compiled ? { stdLibURL: URL.createObjectURL(new Blob([compiled.library])) } : {};
  pyodide = await loadPyodide({ indexURL: new URL("parts/", location).href, ...library });

  report("Opening the workshop…");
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
    await mirror.save().catch(async (error) => {
      await mirror.load();
      postMessage({ failed: `The table's rules could not be stored: ${error.message}` });
    });
  });
  setTimeout(remind, 500);
  // If there is no room to keep it, the next start is merely as slow as this one.
  if (!compiled) setTimeout(() => compile(bytecode).catch(console.warn), 1000);
}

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

let reminder = null;
function remind() {
  clearTimeout(reminder);
  reminder = setTimeout(() => queue.then(() => postMessage({ unsent: call("unsent") })), 300);
}

async function attempt(request) {
  if (await mirror.catchUp()) remind();
  const reply = call("answer", request);
  if (reply.needs || reply.failed) {
    await mirror.load();
    return reply;
  }
  try {
    if (await mirror.save()) remind();
    return reply;
  } catch (error) {
    await mirror.load();
    // Looking at a page, or downloading a backup, only leaves notes. It must work when storage is full.
    if (request.method === "GET") return reply;
    throw error;
  }
}

async function install({ file, size, title }) {
  const text = `Fetching ${title} (${Math.round(size / 1e6)} MB)…`;
  const channel = Object.assign(new BroadcastChannel(NAME), { onmessage: ({ data }) => report(text, data) });
  try {
    const wheel = await part(file);
    channel.close();
    report(`Starting ${title}…`);
    call("install", wheel);
    return true;
  } catch {
    channel.close();
    return false;
  }
}

async function answer(request) {
  const reply = await navigator.locks.request(NAME, () => attempt(request)).catch((error) => ({
    failed: error.name === "QuotaExceededError" ? FULL : `this browser's storage failed, so nothing was saved: ${error.message}`,
  }));
  if (reply.failed) return call("refuse", request, reply.failed);
  if (!reply.needs) return reply;
  const wanted = about.later[reply.needs];
  const lacking = `this needs ${wanted.title}, which is fetched when it is first used. Connect, take any new version that is offered, and try again`;
  const outcome = (await install(wanted)) ? await answer(request) : call("refuse", request, lacking);
  report("");
  return outcome;
}

onmessage = ({ data: request, ports: [port] }) => {
  queue = queue.then(() =>
    answer(request).then(
      (reply) => port.postMessage(reply),
      (error) => {
        console.error(error);
        postMessage({ failed: "Python has stopped, and the last change was not saved." });
      },
    ),
  );
};
