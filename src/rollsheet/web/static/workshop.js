// Sends the page's plain forms in the background, one at a time, and lays each answer over the
// page, so that the focus, the scroll position and half-typed text all stay.
//
//   form[data-plain]   is left to the browser: a download, say
//   form[data-live]    is sent when a field is left, or with "typing" after each pause in typing
//   a[data-here]       changes this page in place
"use strict";

const PAUSE_MS = 350;
const FIELDS = "input:not([type=hidden]), textarea, select";

const queue = [];
const edited = new WeakSet(); // fields that hold something the server has not had
const pauses = new Map(); // forms that wait for a pause in the typing
let whenIdle = null;

const addressOf = (source) => source.getAttribute("href") ?? source.getAttribute("action") ?? "";
const valueOf = (field) => (/checkbox|radio/.test(field.type) ? field.checked : field.value);

// Laying a new page over the old

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const isField = old.matches(FIELDS);
  const wanted = isField && valueOf(edited.has(old) ? old : fresh);
  const wasBusy = old.hasAttribute("data-busy");
  const ours = (name) => name === "open" || name === "data-held";
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !ours(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !ours(name)) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
  // The player opens and closes things, but a chapter opens for a question and closes after it.
  if (wasBusy !== old.hasAttribute("data-busy")) old.open = !wasBusy || old.contains(document.activeElement);
  if (isField && old.type !== "file" && valueOf(old) !== wanted) {
    old[typeof wanted === "boolean" ? "checked" : "value"] = wanted;
  }
}

function morphChildren(old, fresh) {
  // A form's own `id` and `name` are hidden by any field of that name.
  const key = (node) =>
    [node.nodeName, node.getAttribute?.("id"), node.getAttribute?.("name")].join(" ");
  const unused = Map.groupBy(old.childNodes, key);
  const pairs = [...fresh.childNodes].map((node) => [unused.get(key(node))?.shift(), node]);
  for (const gone of [...unused.values()].flat()) gone.remove();
  // An element that is moved loses the focus, so text makes way for elements.
  let next = old.firstChild;
  for (const [kept, node] of pairs) {
    if (kept?.nodeType === Node.ELEMENT_NODE) {
      while (next && next.nodeType !== Node.ELEMENT_NODE) {
        const text = next;
        next = next.nextSibling;
        text.remove();
      }
    }
    if (kept && kept === next) next = next.nextSibling;
    else old.insertBefore(kept ?? node, next);
    if (kept) morph(kept, node);
  }
}

function lay(page, control) {
  const focused = document.activeElement;
  const anchor = [control, focused].find((each) => each?.closest("main :not(dialog *)"));
  const top = anchor?.getBoundingClientRect().top;
  const wasInSight = top >= 0 && top <= innerHeight;
  document.querySelector("dialog")?.remove();
  morph(document.body, page.body);
  document.title = page.title;
  history.replaceState(null, "", document.body.dataset.address);
  if (wasInSight && anchor.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
  if (focused.isConnected && focused !== document.body) {
    focused.focus({ preventScroll: true });
  } else if (control && !control.isConnected) {
    const next = document.getElementById(document.body.dataset.focus);
    next?.scrollIntoView({ block: "nearest" });
    (next?.querySelector("[data-first]") ?? next)?.focus({ preventScroll: true });
  }
  showDialog();
}

function showDialog() {
  const dialog = document.querySelector("dialog[open]");
  dialog?.removeAttribute("open");
  dialog?.showModal();
}

// Sending

function enqueue(job) {
  queue.push(job);
  if (queue.length === 1) work();
}

async function work() {
  document.documentElement.setAttribute("aria-busy", "true");
  while (queue.length) {
    const goOn = await send(queue[0]).catch((error) => {
      console.warn(error);
      return tell("unreachable", queue[0].form);
    });
    queue.shift();
    if (!goOn) {
      // What else waits was aimed at a page that no longer holds.
      for (const { form } of queue.splice(0)) hold(form);
      whenIdle = null;
    }
  }
  document.documentElement.removeAttribute("aria-busy");
  whenIdle?.();
}

async function send({ form, action, data, posts, control, typed }) {
  // What has an id is still the same thing, and its address may be newer: a price may have risen.
  const source = form ?? control;
  const address = new URL(source.hasAttribute("id") ? addressOf(source) : action, location);
  if (data && !posts) address.search = new URLSearchParams(data);
  const response = await fetch(address, {
    method: posts ? "POST" : "GET",
    body: posts ? data : null,
    headers: { "Rollsheet-In-Place": "1" },
  });
  if (response.headers.has("Rollsheet-Go")) {
    queue.length = 1;
    whenIdle = () => location.assign(response.headers.get("Rollsheet-Go"));
    return true;
  }
  if (response.status === 413) return tell("too-large", form);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const { refused, conflict, page: kind } = page.body.dataset;
  if (kind !== document.body.dataset.page) {
    // The page cannot be drawn, as when its file has gone. What was typed stays in sight.
    morph(document.getElementById("notices"), page.getElementById("notices"));
    hold(form);
    return false;
  }
  for (const field of form?.querySelectorAll("[type=file][data-sends]") ?? []) field.value = "";
  if (conflict) [form, ...pauses.keys()].forEach(hold);
  if (refused) {
    whenIdle = null;
  } else {
    if (form?.popover) form.hidePopover();
    for (const [field, value] of typed ?? []) if (valueOf(field) === value) edited.delete(field);
    form?.removeAttribute("data-held");
  }
  lay(page, control);
  return !conflict && !document.querySelector("dialog");
}

function tell(notice, form) {
  document.getElementById(notice).hidden = false;
  hold(form);
  return false;
}

// A held form keeps its text and shows its button, and is not sent until the player says so.
function hold(form) {
  clearTimeout(pauses.get(form));
  pauses.delete(form);
  const saves = form?.hasAttribute("data-live") && form.method === "post";
  if (saves && [...form.elements].some((field) => edited.has(field))) form.setAttribute("data-held", "");
}

function submit(form, { button, typing } = {}) {
  clearTimeout(pauses.get(form));
  pauses.delete(form);
  const data = new FormData(form, button);
  const posts = (button?.getAttribute("formmethod") ?? form.method) === "post";
  if (typing && posts) data.set("typing", "1");
  // The server trims text, so a field that is still being typed in is never written over.
  const fields = [...form.elements].filter((each) => !typing || each !== document.activeElement);
  const typed = fields.map((field) => [field, valueOf(field)]);
  enqueue({ form, action: addressOf(form), data, posts, control: button, typed });
}

function saveLive(field, options) {
  const form = field.form;
  if (form?.hasAttribute("data-live") && !form.hasAttribute("data-held")) submit(form, options);
}

// Listening

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.method === "dialog" || form.matches("[data-plain]") || button?.matches("[data-plain]")) return;
  event.preventDefault();
  submit(form, { button });
});

document.addEventListener("input", ({ target: field }) => {
  edited.add(field);
  if (field.matches("select, [type=checkbox], [type=radio]")) {
    saveLive(field);
  } else if (field.form?.dataset.live === "typing") {
    clearTimeout(pauses.get(field.form));
    pauses.set(field.form, setTimeout(saveLive, PAUSE_MS, field, { typing: true }));
  }
});

document.addEventListener("focusout", ({ target: field }) => {
  const isSent = ({ typed }) => typed?.some(([each, value]) => each === field && value === field.value);
  const saves = field.form?.method === "post" || pauses.has(field.form);
  if (edited.has(field) && saves && !queue.some(isSent)) saveLive(field);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) {
    for (const box of target.form.elements) {
      if (box.name === target.dataset.all && box.type === "checkbox") {
        box.checked = target.checked;
        edited.add(box);
      }
    }
  }
  if (target.matches("[type=file][data-sends]")) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  event.target.closest("[data-dismiss]")?.closest("[role]").toggleAttribute("hidden", true);
  const link = event.target.closest("a[href]:not([href^='#'], [download])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.matches("[data-here]")) {
    event.preventDefault();
    enqueue({ action: addressOf(link), control: link });
  } else if (queue.some((job) => job.posts)) {
    event.preventDefault();
    whenIdle = () => location.assign(link.href);
  }
});

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.target.matches(FIELDS)) return;
  const id = key === "y" || (key === "z" && event.shiftKey) ? "redo" : key === "z" ? "undo" : "";
  if (document.getElementById(id)) {
    event.preventDefault();
    document.getElementById(id).click();
  }
});

addEventListener("beforeunload", (event) => {
  const waiting = [...pauses.keys()].some((form) => form.method === "post");
  if (waiting || queue.some((job) => job.posts) || document.querySelector("[data-held]")) {
    event.preventDefault();
  }
});

showDialog();
