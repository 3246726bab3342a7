// Sends the page's plain forms in the background, one at a time, and copies each answer into the
// page, so that the focus, the scroll position and half-typed text all stay.
//
//   form[data-plain]   is left to the browser: a download, say
//   form[data-live]    is sent when a field is left, or with "typing" after each pause in typing
//   form[data-stays]   keeps what was ticked and typed after it is sent
//   [data-push]        is a form or link that makes a step in the browser's history
//   [name=seen]        is the mark of what a form would replace; the form's own saves update it
//   [data-counts]      takes every press, even while an earlier one is on its way
//   [data-sends-with]  holds fields outside their form, which send it as if they were inside
//   [data-shared]      is a field that goes with every post
//   [data-pinned]      is a row that a search or the next page leaves in sight while it is ticked
//   [data-scales]      is a file field whose picture is first scaled down to so many pixels
//   a[data-here]       changes this page in place
//   body[data-step]    names a step of the builder; coming to another makes a step in the history
//   [data-own]         is filled by another script, which can listen for "pageupdated"
//   [data-wanted]      opens a fold when it appears; the player can then close it
//   [data-busy]        keeps a chapter open while it has a question to answer
//   form[data-held]    is set here, on a form whose text is not saved, and says why
"use strict";

const PAUSE_MS = 350;
const NARROW_PX = 640; // as in the styles
const TRY_LATER = [408, 429, 502, 503, 504]; // a busy table's statuses, and a proxy's when it has no answer
const FIELDS = "input:not([type=hidden]), textarea, select";

// The static site shows these pages in a frame, and takes over their requests and their history.
const host = window.frameElement?.host ?? {
  isReturn: /reload|back_forward/.test(performance.getEntriesByType("navigation")[0]?.type),
  usesNetwork: true,
  fetch: (address, options) => fetch(address, options),
  go: (address) => location.assign(address),
  showAddress: (address, isNewStep) => history[isNewStep ? "pushState" : "replaceState"](null, "", address),
  attach: () => {},
};

// A job is one request: a `form` with its `data`, or a link. `control` is what was pressed, `posts`
// says whether it changes anything, and `typed` holds each field with the value that was sent.
const queue = [];
const edited = new WeakSet(); // fields that hold something the server has not had
const pauses = new Map(); // forms that wait for a pause in the typing
let stretch = Math.random(); // names a stretch of typing, which Undo takes back as one step
let jobsSent = 0;
let working = null; // settles once the queue is empty
let nextPage = null; // where to go once the queue is empty

const addressOf = (source) => source.getAttribute("href") ?? source.getAttribute("action") ?? "";
const valueOf = (field) => (/checkbox|radio/.test(field.type) ? field.checked : field.value);
const isEdited = (form) => [...form.elements].some((field) => edited.has(field));
const savesItself = (form) => form?.matches("[data-live]:has([name=seen])");
const here = () => new URL(document.body.dataset.address, location);

// Updating the page from an answer

// Whether a form is one box that shows, beneath it, what somebody else saved meanwhile.
const showsTheirText = (form) => form.matches(".writing[data-held=conflict]:has(.theirs)");

// Makes an element like its counterpart in the answer, but keeps what the user has typed or opened.
function morph(old, fresh, job) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("[data-own]")) return;
  // A form that is being edited keeps its old mark, so saving it cannot overwrite text that it never showed.
  if (old.matches("[name=seen]") && old.form !== job.form && isEdited(old.form) && !showsTheirText(old.form)) return;
  if (old.matches("[data-held=conflict]")) keepTheirText(old, fresh);
  const isField = old.matches(FIELDS);
  const wanted = isField && valueOf(edited.has(old) ? old : fresh);
  const wasBusy = old.hasAttribute("data-busy");
  if (fresh.hasAttribute("data-wanted") && !old.hasAttribute("data-wanted")) old.open = true;
  copyAttributes(old, fresh);
  morphChildren(old, fresh, job);
  // The player opens and closes things, but a chapter opens for a question and closes after it.
  if (wasBusy !== old.hasAttribute("data-busy")) old.open = !wasBusy || old.contains(document.activeElement);
  if (isField && old.type !== "file" && valueOf(old) !== wanted) {
    old[typeof wanted === "boolean" ? "checked" : "value"] = wanted;
  }
}

// Only the answer to a clash has the other side's text, which must stay until the clash is settled.
function keepTheirText(form, fresh) {
  const theirs = form.querySelector(".theirs");
  if (!theirs || fresh.querySelector(".theirs")) return;
  const kept = theirs.cloneNode(true);
  if (showsTheirText(form)) kept.querySelector("span").textContent = valueOf(fresh.querySelector(FIELDS)) || "nothing";
  fresh.querySelector(".save")?.before(kept);
}

function copyAttributes(old, fresh) {
  const isSetInTheBrowser = (name) => name === "open" || name === "data-held";
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !isSetInTheBrowser(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isSetInTheBrowser(name)) old.setAttribute(name, value);
  }
}

function morphChildren(old, fresh, job) {
  // Not `node.id` or `node.name`: on a form, a field of that name would hide the property.
  const key = (node) =>
    [node.nodeName, node.getAttribute?.("id"), node.getAttribute?.("name")].join(" ");
  const unused = Map.groupBy(old.childNodes, key);
  const pairs = [...fresh.childNodes].map((node) => [unused.get(key(node))?.shift(), node]);
  for (const gone of [...unused.values()].flat()) {
    if (job.posts || !gone.matches?.("[data-pinned]:has(:checked)")) gone.remove();
  }
  // Moving an element takes the focus from it, so the text nodes in its way are removed instead.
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
    if (kept) morph(kept, node, job);
  }
}

function showAnswer(page, job) {
  const focused = document.activeElement === document.body ? job.control : document.activeElement;
  const ancestors = [];
  for (let each = focused; each; each = each.parentElement) ancestors.push(each);
  const anchor = [job.control, focused].find((each) => each?.closest("main :not(dialog *)"));
  const top = anchor?.getBoundingClientRect().top;
  const wasInSight = top >= 0 && top <= innerHeight;
  const hash = job.control?.hash;
  const isNewStep = document.body.dataset.step !== page.body.dataset.step;
  document.querySelector("dialog")?.remove();
  morph(document.body, page.body, job);
  document.title = page.title;
  showAddress(isNewStep || (job.form ?? job.control)?.matches("[data-push]"));
  if (isNewStep) {
    showNewStep(hash);
  } else {
    if (job.control?.matches("a[data-push]")) scrollTo(0, 0);
    else if (wasInSight && anchor.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
    if (focused) refocus(focused, ancestors);
    if (job.control?.matches(".onward a")) showQuestion(hash);
  }
  showAllTicked();
  showLost();
  showDialog();
  document.dispatchEvent(new Event("pageupdated"));
}

// A step of the builder starts at its top, or at the question that its link names.
function showNewStep(hash) {
  scrollTo(0, 0);
  // A phone has no room for the menu and the masthead as well.
  if (innerWidth <= NARROW_PX) scrollTo(0, document.querySelector("nav.steps")?.offsetTop ?? 0);
  document.getElementById("step-title")?.focus({ preventScroll: true });
  showQuestion(hash);
  centreCurrentStep();
}

function showQuestion(hash) {
  const question = hash ? document.getElementById(hash.slice(1)) : null;
  question?.focus({ preventScroll: true });
  question?.scrollIntoView({ block: "nearest" });
}

function centreCurrentStep() {
  const step = document.querySelector("[aria-current=step]");
  if (!step) return;
  const strip = step.closest("ol");
  strip.scrollLeft += step.getBoundingClientRect().left + step.offsetWidth / 2 - strip.clientWidth / 2;
}

// Keeps the focus in its form if that is still there. Otherwise it goes to the next question (to its
// box for dice, if dice were being typed), or failing that to the nearest control.
function refocus(focused, ancestors) {
  const takesFocus = (each) => {
    each?.focus({ preventScroll: true });
    return each === document.activeElement;
  };
  const inItsForm = focused.isConnected && focused.form ? focused.form.elements : [];
  if ([focused, ...inItsForm].some(takesFocus)) return;
  const next = document.getElementById(document.body.dataset.focus);
  next?.scrollIntoView({ block: "nearest" });
  const dice = focused.form?.elements.dice && next?.querySelector("[name=dice]");
  const nearby = ancestors.flatMap((each) => [...each.querySelectorAll("a:not(.skip), button, summary")]);
  [dice, next?.querySelector("[data-first]"), next, ...nearby].some(takesFocus);
}

function showAddress(isNewStep, hash = "") {
  const { pathname, search } = here();
  if (pathname + search === location.pathname + location.search) return;
  try {
    host.showAddress(pathname + search + hash, isNewStep);
  } catch {
    // Safari allows only so many of these at a time. The next answer tries again.
  }
}

const boxesOf = (all) => [...all.form.elements].filter((box) => box.name === all.dataset.all);

function showAllTicked() {
  for (const all of document.querySelectorAll("[data-all]")) {
    all.checked = boxesOf(all).length > 0 && boxesOf(all).every((box) => box.checked);
  }
}

function showDialog() {
  const dialog = document.querySelector("dialog[open]");
  dialog?.removeAttribute("open");
  dialog?.showModal();
}

// Sending

function enqueue(job) {
  if (overdue && job.posts) {
    overdue.abort();
    working.then(() => enqueue(job));
    return;
  }
  jobsSent += 1;
  queue.push(job);
  if (queue.length === 1) working = work();
}

async function work() {
  document.documentElement.setAttribute("aria-busy", "true");
  while (queue.length) {
    const goOn = await send(queue[0]).catch((error) => {
      console.warn(error);
      for (const { form } of queue) keepUnsaved(form);
      noteLost(queue[0], queue.slice(1));
      return false;
    });
    queue.shift();
    if (!goOn) {
      // The jobs that wait were made on a page that is now out of date.
      for (const { form } of queue.splice(0)) keepUnsaved(form);
      nextPage = null;
    }
  }
  if (nextPage) host.go(nextPage);
  if (!document.body.inert) document.documentElement.removeAttribute("aria-busy");
  nextPage = null;
}

async function send(job) {
  const { form, control, data, posts } = job;
  if (form && control?.closest("[data-counts]")) {
    // The presses before this one may have used up the button.
    if (control.disabled || !control.isConnected) return true;
  }
  // Leaving the step would lose text that has just been refused.
  if (job.leavesStep && document.querySelector("[data-held]")) return true;
  // Text that got no answer may have been saved, and newer text would then seem to clash with it.
  // So it goes first. It has no id, so that the server compares it with what is saved by now.
  const lost = job.isText && lostTexts.get(form);
  if (lost) {
    lost.data.delete("once");
    if (!(await exchange(lost))) return false;
  }
  // Each answer brings a new id, so a press that waited for one is not taken for a repeat.
  if (form?.elements.once) data.set("once", form.elements.once.value);
  // A form acts on what it showed when it was pressed, unless it follows its own earlier saves.
  const seen = form?.elements.seen;
  const follows = form ? seen : control.hasAttribute("id");
  job.address = new URL(follows ? addressOf(form ?? control) : job.action, here());
  if (seen) data.set("seen", seen.value);
  if (data && !posts) job.address.search = new URLSearchParams(data);
  repeatLostPress(job);
  return exchange(job);
}

// Sends a job's request and shows the answer. It gives whether the jobs that wait may follow.
async function exchange(job) {
  const { form, typed } = job;
  const { response, text } = await answerTo(job);
  if (TRY_LATER.includes(response.status)) throw new Error(`HTTP ${response.status}`);
  noteAnswered(job);
  if (response.headers.has("Rollsheet-Go")) {
    queue.length = 1;
    nextPage = response.headers.get("Rollsheet-Go");
    document.body.inert = true;
    return true;
  }
  if (response.status === 413) {
    document.getElementById("too-large").hidden = false;
    keepUnsaved(form, "refused");
    return false;
  }
  const page = new DOMParser().parseFromString(text, "text/html");
  const { refused, conflict, page: kind } = page.body.dataset;
  if (kind !== document.body.dataset.page) {
    // The page cannot be drawn, as when its file has gone. What was typed stays in sight.
    morph(document.getElementById("notices"), page.getElementById("notices"), job);
    keepUnsaved(form, "refused");
    showLost();
    return false;
  }
  for (const field of form?.querySelectorAll("[type=file]") ?? []) {
    if (field.matches("[data-sends]") || (field.dataset.scales && !refused)) field.value = "";
  }
  if (refused) {
    nextPage = null;
    keepUnsaved(form, conflict ? "conflict" : "refused");
  } else if (form && !form.matches("[data-stays]")) {
    if (form.popover) form.hidePopover();
    for (const [field, value] of typed) if (valueOf(field) === value) edited.delete(field);
    form.removeAttribute("data-held");
  }
  showAnswer(page, job);
  return !conflict && !document.querySelector("dialog");
}

// A form that was not saved keeps its text, and shows its button. A stepper has no such button, and
// goes back to the number that is saved. Only text that is "unsent" is sent again by itself.
function keepUnsaved(form, why = "unsent") {
  if (!savesItself(form) || !isEdited(form)) return;
  if (form.querySelector(".save")) {
    if (form.dataset.held !== "conflict") form.dataset.held = why;
  } else {
    for (const field of form.elements) edited.delete(field);
    form.reset();
  }
}

function submit(form, { button, typing } = {}) {
  endPause(form);
  const data = new FormData(form, button);
  const posts = (button?.getAttribute("formmethod") ?? form.method) === "post";
  const shared = posts ? document.querySelectorAll("[data-shared]") : [];
  for (const field of shared) data.set(field.name, field.value);
  if (savesItself(form)) data.set("stretch", stretch);
  if (typing && posts) data.set("typing", "1");
  const encoded = String(new URLSearchParams(data));
  const before = queue.findLast((job) => job.form === form);
  if (before?.encoded === encoded && !overdue && !button?.closest("[data-counts]")) return;
  // The server trims text, so a field that is still being typed in is never written over.
  const fields = [...form.elements].filter((each) => !typing || each !== document.activeElement);
  const typed = fields.map((field) => [field, valueOf(field)]);
  const saveButton = savesItself(form) && form.querySelector(".save");
  const isText = Boolean(saveButton) && (!button || button === saveButton);
  const label = button?.getAttribute("aria-label") ?? button?.textContent.trim();
  enqueue({ form, action: addressOf(form), data, encoded, posts, control: button, label, typed, isText });
}

function endPause(form) {
  clearTimeout(pauses.get(form));
  pauses.delete(form);
}

// Sends a live form by itself. After a clash it waits for its button, so as not to overwrite the other text.
function saveLive(form, options) {
  endPause(form);
  if (form?.matches("[data-live]:not([data-held=conflict])")) submit(form, options);
}

function saveTyping() {
  for (const form of [...pauses.keys()].filter(savesItself)) saveLive(form, { typing: true });
}

// Leaving

// Whether text that should have saved itself has not.
function isUnsaved() {
  const field = document.activeElement;
  const unsent = edited.has(field) && savesItself(field.form) && !field.form.dataset.live;
  return unsent || queue.some((job) => job.posts) || Boolean(document.querySelector("[data-held]"));
}

// Whether anything is unsaved, counting text in a form that waits for its button.
function hasTypedText() {
  const boxes = document.querySelectorAll("textarea, input:not([type=checkbox], [type=radio], [type=file])");
  return isUnsaved() || [...boxes].some((box) => edited.has(box) && box.value !== box.defaultValue);
}

async function finishSaving() {
  if (document.body.inert) return;
  saveTyping();
  await working;
  const field = document.activeElement;
  if (edited.has(field) && savesItself(field.form)) saveLive(field.form);
  await working;
}

// Listening

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.method === "dialog" || form.matches("[data-plain]") || button?.matches("[data-plain]")) return;
  event.preventDefault();
  submit(form, { button });
});

document.addEventListener("input", ({ target: field }) => {
  const form = field.closest("[data-sends-with]") ? field.form : field.closest("form");
  edited.add(field);
  if (field.matches("[data-all]")) {
    for (const box of boxesOf(field)) {
      box.checked = field.checked;
      edited.add(box);
    }
  } else if (field.matches("select, [type=checkbox], [type=radio]")) {
    showAllTicked();
    saveLive(form);
  } else if (form?.dataset.live === "typing") {
    endPause(form);
    pauses.set(form, setTimeout(saveLive, PAUSE_MS, form, { typing: true }));
  } else if (form?.dataset.held === "unsent") {
    // Half a number is not to be sent. Leaving the box sends the whole.
    form.dataset.held = "typing";
  }
});

// Coming to a box, or typing over a selection, starts another step for Undo.
document.addEventListener("focusin", () => {
  stretch = Math.random();
});

document.addEventListener("beforeinput", ({ target: field }) => {
  if (field.selectionStart === field.selectionEnd) return;
  saveTyping();
  stretch = Math.random();
});

document.addEventListener("focusout", ({ target: field }) => {
  const isSent = ({ typed }) => typed?.some(([each, value]) => each === field && value === field.value);
  const saves = savesItself(field.form) || pauses.has(field.form);
  if (edited.has(field) && saves && !queue.some(isSent)) saveLive(field.form);
});

// A camera's photo can be larger than a request may be. What the browser cannot read goes as it is.
async function scaleDown(field) {
  const picture = await createImageBitmap(field.files[0]).catch(() => null);
  if (!picture) return;
  const share = Math.min(1, field.dataset.scales / Math.max(picture.width, picture.height));
  const canvas = new OffscreenCanvas(Math.ceil(picture.width * share), Math.ceil(picture.height * share));
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  const chosen = new DataTransfer();
  chosen.items.add(new File([await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 })], "scaled-by-the-page"));
  field.files = chosen.files;
}

document.addEventListener("change", async ({ target }) => {
  if (!target.matches("[type=file]") || !target.files.length) return;
  if (target.dataset.scales) await scaleDown(target);
  if (target.matches("[data-sends]")) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  event.target.closest("[data-dismiss]")?.closest("[role]").toggleAttribute("hidden", true);
  const link = event.target.closest("a[href]:not([href^='#'], [download])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const leavesStep = link.matches("[data-step] [data-push]");
  // With text that is not saved, the browser follows the link itself, and so asks first.
  if (link.matches("[data-here]") && !(leavesStep && document.querySelector("[data-held]"))) {
    event.preventDefault();
    enqueue({ action: addressOf(link), control: link, leavesStep });
  } else if (queue.some((job) => job.posts)) {
    event.preventDefault();
    nextPage = link.href;
  }
});

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (event.target.matches(FIELDS)) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "y" && key !== "z") return;
    const button = document.getElementById(key === "y" || event.shiftKey ? "redo" : "undo");
    if (button) event.preventDefault();
    button?.click();
  } else if (/^[0-9]$/.test(key)) {
    // Dice typed at a Roll button go in its box, where their space will not press it.
    event.target.closest(".question")?.querySelector("[name=dice]")?.focus();
  }
});

document.addEventListener("visibilitychange", saveTyping);

addEventListener("beforeunload", (event) => {
  saveTyping();
  if (isUnsaved()) event.preventDefault();
});

addEventListener("popstate", () => {
  if (document.querySelector("[data-push]") && here().search !== location.search) location.reload();
});

// A page that the browser kept for Back shows things as they were.
addEventListener("pageshow", (event) => {
  if (event.persisted && !document.querySelector("[data-held]")) location.reload();
});

setInterval(retryText, RETRY_MS);
host.attach({ finishSaving, isUnsaved, hasTypedText });
showAddress(false, location.hash);
centreCurrentStep();
showDialog();
