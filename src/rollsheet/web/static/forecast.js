// Fills the forecast's panel while it is open. Each request plays a few more fights, so the results
// come at once and then settle, and nothing runs on after the page has gone.
//
//   [data-forecast]  is the panel, with the address to ask
//   [data-more]      marks an answer that is not the last
"use strict";

const forecastChoices = new URLSearchParams(); // the tactics and so on that the referee has picked
let forecastRestarts = 0;
let isForecasting = false;

function forecastPanel() {
  const panel = document.querySelector("[data-forecast]");
  return panel?.open === false || document.body.inert ? null : panel;
}

async function fetchForecast(panel) {
  const address = new URL(panel.dataset.forecast, location);
  for (const [name, value] of forecastChoices) address.searchParams.set(name, value);
  const response = await host.fetch(address, { headers: { "Rollsheet-In-Place": "1" } });
  const body = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("forecast-body");
  if (!body) throw new Error(`HTTP ${response.status}`);
  return body;
}

async function pollForecast() {
  while (forecastPanel()) {
    // The referee's presses go first.
    while (queue.length) await working;
    const restartsBefore = forecastRestarts;
    const fresh = await fetchForecast(document.querySelector("[data-forecast]"));
    const old = document.getElementById("forecast-body");
    if (restartsBefore !== forecastRestarts || !old) continue;
    const isLast = !fresh.hasAttribute("data-more");
    // The chart is drawn again a row at a time, and whatever is beneath it should stay put.
    old.style.minHeight = isLast ? "" : `${old.offsetHeight}px`;
    morphChildren(old, fresh, {});
    old.removeAttribute("data-stale");
    if (isLast) return;
  }
}

// The old results are dimmed until the first new ones arrive.
async function restartForecast() {
  forecastRestarts += 1;
  document.getElementById("forecast-body")?.setAttribute("data-stale", "");
  if (isForecasting) return;
  isForecasting = true;
  try {
    await pollForecast();
  } catch (error) {
    console.warn(error);
    document.getElementById("forecast-body")?.replaceChildren("The forecast did not arrive. Reload the page to try again.");
  }
  isForecasting = false;
}

function chooseForForecast({ name, value }) {
  forecastChoices.set(name, value);
  restartForecast();
}

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-forecast]")) chooseForForecast(target);
});

document.addEventListener("submit", (event) => {
  if (!event.target.closest("[data-forecast]")) return;
  event.preventDefault();
  if (event.submitter?.name === "sample") chooseForForecast(event.submitter);
});

document.addEventListener("toggle", ({ target }) => {
  if (target.matches("[data-forecast]")) restartForecast();
}, { capture: true });

document.addEventListener("pageupdated", restartForecast);
restartForecast();
