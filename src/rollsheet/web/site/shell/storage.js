// The browser's lasting storage, and a folder in Python's memory that mirrors it.

// Sites under other paths of the same host are other campaigns.
export const NAME = `rollsheet ${new URL(".", location).pathname}`;

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Storage {
  static async open() {
    const request = indexedDB.open(NAME, 1);
    request.onupgradeneeded = () => ["files", "notes"].forEach((name) => request.result.createObjectStore(name));
    return Object.assign(new Storage(), { database: await result(request) });
  }

  note(key) {
    return result(this.database.transaction("notes").objectStore("notes").get(key));
  }

  async files() {
    const store = this.database.transaction("files").objectStore("files");
    const [paths, contents] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    return new Map(paths.map((path, place) => [path, contents[place]]));
  }

  // All or nothing, and done only once it is on the disk. A file with no data is deleted.
  write(notes, files = []) {
    return new Promise((resolve, reject) => {
      const transaction = this.database.transaction(["files", "notes"], "readwrite", { durability: "strict" });
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      for (const [key, value] of Object.entries(notes)) transaction.objectStore("notes").put(value, key);
      for (const [path, data] of files) {
        if (data) transaction.objectStore("files").put(data, path);
        else transaction.objectStore("files").delete(path);
      }
    });
  }
}

// Each file under a folder, with something that changes when the file does.
export function* stamps(FS, folder) {
  for (const name of FS.readdir(folder).filter((each) => each !== "." && each !== "..")) {
    const path = `${folder}/${name}`;
    const { mode, ino, size, mtime } = FS.stat(path);
    if (FS.isDir(mode)) yield* stamps(FS, path);
    else yield [path, `${ino} ${size} ${+mtime}`];
  }
}

export function writeFile(FS, path, data) {
  FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  FS.writeFile(path, data);
}

const same = (a, b) => a.length === b.length && a.every((byte, place) => byte === b[place]);

// Use it only while holding the lock NAME, which keeps other tabs out.
export class Mirror {
  #revision = null;
  #known = new Map();

  constructor(storage, FS, folder) {
    Object.assign(this, { storage, FS, folder });
    FS.mkdirTree(folder);
  }

  // Makes the folder what is stored. Files that are the same stay, and so does what Python knows of them.
  async load() {
    const { FS } = this;
    this.#revision = await this.storage.note("revision");
    const files = await this.storage.files();
    for (const [path] of [...stamps(FS, this.folder)]) {
      if (files.has(path) && same(files.get(path), FS.readFile(path))) files.delete(path);
      else FS.unlink(path);
    }
    for (const [path, data] of files) writeFile(FS, path, data);
    this.#known = new Map(stamps(FS, this.folder));
  }

  // Takes in what other tabs have saved, and says whether there was any.
  async catchUp() {
    const isBehind = this.#revision !== (await this.storage.note("revision"));
    if (isBehind) await this.load();
    return isBehind;
  }

  // Stores what has changed, and says whether anything had.
  async save() {
    const now = new Map(stamps(this.FS, this.folder));
    const changed = [...new Set([...now.keys(), ...this.#known.keys()])]
      .filter((path) => now.get(path) !== this.#known.get(path))
      .map((path) => [path, now.has(path) && this.FS.readFile(path)]);
    if (!changed.length) return false;
    const revision = crypto.randomUUID();
    await this.storage.write({ revision }, changed);
    [this.#revision, this.#known] = [revision, now];
    return true;
  }
}
