// The Homebrew pages. workshop.js sends their forms; this adds three things.
//
//   form[data-guarded]    asks before the page is left with something typed and not saved
//   #entry                is checked whenever a box is left, which brings its preview up to date
//   textarea[data-line]   has that line selected
"use strict";

{
  const guarded = document.querySelector("[data-guarded]");
  let hasTyping = false;
  let isSaving = false;

  // workshop.js asks before it leaves a page that has a form with `data-held`.
  const guard = () => {
    if (hasTyping && !isSaving) guarded.dataset.held = "draft";
    else guarded?.removeAttribute("data-held");
  };

  const selectLine = () => {
    const box = document.querySelector("textarea[data-line]:not([data-line='0'])");
    if (!box || document.querySelector("dialog")) return;
    const lines = box.value.split("\n");
    const before = lines.slice(0, box.dataset.line - 1);
    const start = before.reduce((length, line) => length + line.length + 1, 0);
    box.focus();
    box.setSelectionRange(start, start + (lines[before.length]?.length ?? 0));
    box.scrollTop = (box.scrollHeight * before.length) / lines.length - box.clientHeight / 3;
  };

  const show = (element) => {
    element?.scrollIntoView({ block: "center" });
    element?.querySelector("input:not([type=hidden]), textarea, select")?.focus({ preventScroll: true });
  };
  const showFirstMistake = () => show(document.querySelector("#stale, .mistake")?.parentElement);
  let afterTheAnswer = null;

  guarded?.addEventListener("input", () => {
    hasTyping = true;
    isSaving = false;
    guard();
  });

  guarded?.addEventListener("change", ({ target }) => {
    if (guarded.id === "entry" && !target.matches("select, [type=checkbox]")) saveLive(guarded);
  });

  // A box suggests only what matches its text, so that is selected, for typing to replace it.
  guarded?.addEventListener("focusin", ({ target }) => target.list && target.select());

  document.addEventListener("submit", ({ submitter: button }) => {
    isSaving = ["do", "confirmed"].includes(button?.name);
    hasTyping ||= ["add", "drop"].includes(button?.name);
    if (button?.name === "add") afterTheAnswer = () => show([...document.querySelectorAll(".also")].at(-1));
    if (button?.value === "save") afterTheAnswer = showFirstMistake;
    guard();
  });

  document.addEventListener("pageupdated", () => {
    // The answer to an earlier check may come while a press still waits its turn.
    if (queue.length > 1) return;
    isSaving = false;
    guard();
    if (!document.querySelector("dialog")) afterTheAnswer?.();
    afterTheAnswer = null;
    selectLine();
  });

  selectLine();
  if (document.querySelector("#entry .mistake")) showFirstMistake();
  else if (!new URLSearchParams(location.search).has("id")) document.getElementById("entry.name")?.select();
}
