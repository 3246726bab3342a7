// Links that hold a character. One in this page's own address is opened, and one on show is copied.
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

document.addEventListener("click", async ({ target }) => {
  const box = document.getElementById(target.dataset.copies);
  if (!box) return;
  box.select();
  await navigator.clipboard.writeText(box.value);
  target.textContent = "Copied";
});
