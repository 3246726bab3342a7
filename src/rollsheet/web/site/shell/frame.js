// The frame that shows the workshop's pages, and their place in the browser's history.
//
// A browser forgets a frame's history on a reload. So each page gets a new frame, which makes no
// history, and each step is one of this page's own, with the workshop's address in the fragment.
// A frame is made only once Python has answered, so the service worker never has long to wait.

import { fail } from "./footer.js";
import { messageOf, responseOf } from "./messages.js";

const LOSES_TEXT = "Text on this page has not been saved. Leave, and lose it?";

const header = (reply, name) => new Headers(reply.headers).get(name);

// Browsers differ over a download from a service worker, and all of them save a blob.
function save(reply) {
  const address = URL.createObjectURL(new Blob([reply.body], { type: header(reply, "Content-Type") }));
  const name = decodeURIComponent(header(reply, "Content-Disposition").split("''")[1]);
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, address);
}

export class Frame {
  isOutdated = false; // another tab has taken a new version
  #element = null;
  #forms = null; // what the page on show says of its forms; see `attach` in workshop.js
  #fragment = ""; // this page's fragment, for the page on show
  #postedTo = null; // the address of the page on show, if it answers a post and so cannot be asked for
  #ready = null; // the reply that the new frame is about to ask for
  #pagesAskedFor = 0;

  // `base` is the path that the pages are under, and `askPython` gives the reply to a message.
  constructor(base, askPython, onLoad) {
    Object.assign(this, { base, askPython, onLoad });
    addEventListener("popstate", () => this.openFragment(history.state !== null));
  }

  // Shows the page that this page's own address names. `isReturn` is true for a reload, Back or Forward.
  openFragment(isReturn) {
    const wanted = location.hash.slice(1);
    const step = { isNew: false, isReturn };
    if (wanted.startsWith("character=")) {
      const body = new URLSearchParams({ do: "follow", link: location.hash });
      return this.#open(`${this.base}/import`, body, step);
    }
    const address = new URL(this.base + (wanted.startsWith("/") ? wanted : "/"), location);
    return this.#open(this.#isOurs(address) ? address : `${this.base}/`, null, step);
  }

  // Goes to a page, or saves a download. With a body, it posts.
  go(address, body = null) {
    return this.#open(address, body, { isNew: true, isReturn: false });
  }

  // Saves a download, and lets any page that is on its way still come.
  download(address) {
    return this.#open(address, null, { isNew: true, isReturn: false }, this.#pagesAskedFor);
  }

  // Answers a request that came by way of the service worker.
  async answer(message) {
    const ready = this.#ready;
    if (message.isPage && ready) {
      this.#ready = null;
      return ready;
    }
    const reply = await this.askPython(message);
    if (!header(reply, "Content-Disposition")) return reply;
    save(reply);
    // The frame stays where it is. With no type, Chromium would start to download the nothing.
    return { status: 204, headers: [["Content-Type", "text/html"]] };
  }

  async finishSaving() {
    await this.#forms?.finishSaving();
  }

  hasTypedText() {
    return Boolean(this.#forms?.hasTypedText());
  }

  restart() {
    this.#element?.remove();
    location.reload();
  }

  #isOurs(address) {
    return address.origin === location.origin && address.pathname.startsWith(`${this.base}/`);
  }

  #fragmentOf({ pathname, search }) {
    return `#${pathname.slice(this.base.length)}${search}`;
  }

  async #send(address, options) {
    return this.askPython(await messageOf(new Request(address, options), this.base));
  }

  // The reply to a request, and the address that it came from after any redirect.
  async #follow(address, body) {
    const reply = await this.#send(address, { method: body ? "POST" : "GET", body });
    const next = header(reply, "Location");
    return next ? this.#follow(new URL(next, address), null) : { reply, address, wasPosted: Boolean(body) };
  }

  // The browser shows nothing while Python works on the next page or a download, so the page on show does.
  async #showingWork(work) {
    const page = this.#element?.contentDocument?.documentElement;
    page?.setAttribute("data-loading", "");
    try {
      return await work;
    } finally {
      page?.removeAttribute("data-loading");
    }
  }

  async #open(wanted, body, step, number = ++this.#pagesAskedFor) {
    await this.finishSaving();
    const { reply, address, wasPosted } = await this.#showingWork(this.#follow(new URL(wanted, location), body));
    if (header(reply, "Content-Disposition")) return save(reply);
    if (number !== this.#pagesAskedFor) {
      // The user has gone on to another page, but must hear if a download came to nothing.
      if (reply.refused) fail(`That did not work: ${reply.refused}.`, () => this.go(wanted, body));
      return;
    }
    if (this.#forms?.isUnsaved() && !confirm(LOSES_TEXT)) {
      if (!step.isNew) history.pushState({}, "", this.#fragment);
      return;
    }
    // The answer to a post keeps the address that led to it, which a reload can ask for.
    const fragment = wasPosted ? location.hash : this.#fragmentOf(address);
    if (step.isNew && (wasPosted || fragment !== location.hash)) this.#addStep(fragment);
    else history.replaceState(history.state ?? {}, "", fragment);
    if (this.isOutdated) return this.restart();
    this.#fragment = fragment;
    this.#postedTo = wasPosted ? this.#fragmentOf(address) : null;
    this.#ready = reply;
    this.#show(address, step.isReturn);
  }

  #addStep(fragment) {
    history.replaceState({ scroll: this.#element?.contentWindow.scrollY }, "");
    history.pushState({}, "", fragment);
  }

  #show(address, isReturn) {
    const frame = Object.assign(document.createElement("iframe"), { title: "The workshop", allow: "clipboard-write", src: address });
    const scroll = isReturn && history.state.scroll;
    // What workshop.js uses in place of the browser's own.
    frame.host = {
      isReturn,
      fetch: async (to, options) => responseOf(await this.#send(to, options)),
      go: (to) => this.go(new URL(to, frame.contentWindow.location)),
      showAddress: (to, isNewStep) => this.#showAddress(frame.contentWindow, to, isNewStep),
      attach: (forms) => {
        this.#forms = forms;
        frame.contentWindow.addEventListener("click", (event) => this.#takeLink(event));
        frame.contentWindow.addEventListener("submit", (event) => this.#takeForm(event));
      },
    };
    frame.addEventListener("load", () => {
      this.onLoad();
      // A link that is pressed before the page's script has run moves the frame itself.
      this.#showAddress(frame.contentWindow, frame.contentWindow.location.href, false);
      frame.contentWindow.focus();
      if (scroll) frame.contentWindow.scrollTo(0, scroll);
      const copyTitle = () => (document.title = frame.contentDocument.title);
      new MutationObserver(copyTitle).observe(frame.contentDocument.head, { childList: true, subtree: true });
      copyTitle();
    });
    this.#forms = null;
    this.#element?.remove();
    this.#element = frame;
    document.querySelector("footer").before(frame);
  }

  // The page on show has a new address, as when it is updated in place.
  #showAddress(page, address, isNewStep) {
    page.history.replaceState(null, "", address);
    const fragment = this.#fragmentOf(page.location);
    // After Back, a late answer to the page that is leaving must not rename the step before it.
    if (fragment === this.#postedTo || location.hash !== this.#fragment) return;
    if (isNewStep) this.#addStep(fragment);
    else history.replaceState(history.state, "", fragment);
    this.#fragment = location.hash;
  }

  #takeLink(event) {
    const link = event.target.closest("a[href]:not([target])");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const address = new URL(link.href);
    if (!this.#isOurs(address)) return;
    event.preventDefault();
    const page = link.ownerDocument.location;
    const isOnThisPage = address.hash && this.#fragmentOf(address) === this.#fragmentOf(page);
    if (isOnThisPage) page.replace(address);
    else this.go(address);
  }

  // Only the forms that workshop.js leaves to the browser get this far.
  #takeForm(event) {
    const { target: form, submitter: button } = event;
    const setting = (name) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
    if (event.defaultPrevented || setting("method") === "dialog") return;
    event.preventDefault();
    const address = new URL(setting("action"), form.ownerDocument.location);
    const fields = new FormData(form, button);
    if (setting("method") === "post") {
      this.go(address, fields);
    } else {
      address.search = new URLSearchParams(fields);
      this.go(address);
    }
  }
}
