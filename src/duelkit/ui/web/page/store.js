// The game's stored files, in localStorage: it answers at once, so a failed save can be told when it happens.

const REFUSED = "This browser does not let the page keep anything";
const FULL = "This browser has no room left for the page. You can download the save instead.";
const LOCK_WAIT = 700; // for the page that this one replaces to let go

export class Store {
  /** @param {string} name keeps games on one site apart */
  constructor(name) {
    this.prefix = `duelkit/${name}/`;
    /** @type {Map<string, string>} what could not be stored, so that play goes on and it can be downloaded */
    this.unkept = new Map();
    /** @type {Map<string, string>} what this page last saw of each file */
    this.seen = new Map();
    this.owner = true;
    try {
      this.storage = window.localStorage;
      this.storage.getItem(this.prefix);
    } catch {
      this.storage = null;
    }
  }

  /**
   * Become the one tab that writes: now, or else once the other has closed.
   * @returns {Promise<string[][]>} what the player should be told
   */
  async open() {
    if (!this.storage) return [[`${REFUSED}.`, "You can play on, and download your save before you leave."]];
    if (navigator.locks) {
      this.owner = false;
      await new Promise((resolve) => {
        const hold = () => {
          this.owner = true;
          resolve(null);
          return new Promise(() => {});
        };
        navigator.locks.request(this.prefix, hold).catch(hold); // where locks are refused, `put` still looks first
        setTimeout(() => navigator.locks.query().then(resolve, resolve), LOCK_WAIT);
      });
    }
    return this.owner ? [] : [["This game is open in another tab.", "Nothing is saved here until you close that one."]];
  }

  isOurs() {
    return this.owner;
  }

  /** @param {string} name */
  get(name) {
    const text = this.storage?.getItem(this.prefix + name) ?? "";
    this.seen.set(name, text);
    return this.unkept.get(name) ?? text;
  }

  /**
   * An empty text removes the file. Gives the reason if it was not kept.
   * @param {string} name
   * @param {string} text
   */
  put(name, text) {
    this.unkept.set(name, text);
    if (!this.storage) return ""; // the player was told at the start
    const stored = this.storage.getItem(this.prefix + name) ?? "";
    if (stored !== (this.seen.get(name) ?? stored)) {
      this.owner = false;
      return "Another tab has saved since, and its save is kept.";
    }
    try {
      if (text) this.storage.setItem(this.prefix + name, text);
      else this.storage.removeItem(this.prefix + name);
    } catch (error) {
      return error instanceof DOMException && error.name === "QuotaExceededError" ? FULL : `${REFUSED}.`;
    }
    this.unkept.delete(name);
    this.seen.set(name, text);
    return "";
  }
}
