// Links that hold a character. This opens one that is in the page's address, and copies one that is shown.
"use strict";

function followLink() {
  if (!location.hash.startsWith("#character=")) return;
  const form = Object.assign(document.createElement("form"), { method: "post", hidden: true });
  for (const [name, value] of [["do", "follow"], ["link", location.hash]]) {
    form.append(Object.assign(document.createElement("input"), { name, value }));
  }
  history.replaceState(null, "", location.pathname);
  document.body.append(form);
  form.submit();
}

addEventListener("hashchange", followLink);
followLink();

// The site reminds its user of characters that have not been sent, so it must hear of a real copy.
function noteCopied(box) {
  const body = new URLSearchParams({ do: "copied", version: box.dataset.version });
  host.fetch(here(), { method: "POST", body }).catch(() => {});
}

document.addEventListener("click", async ({ target }) => {
  const box = document.getElementById(target.dataset.copies);
  if (!box) return;
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    target.textContent = "Copied";
    noteCopied(box);
  } catch {
    // The older way needs no permission. It is heard below, as a copy by hand is.
    box.focus();
    target.textContent = document.execCommand("copy") ? "Copied" : "Not copied: copy it from the box";
  }
});

document.addEventListener("copy", () => {
  const box = document.activeElement;
  if (box.dataset.version && box.selectionEnd - box.selectionStart === box.value.length) noteCopied(box);
});
