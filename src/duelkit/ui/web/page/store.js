// Keeps the game's files, such as saves and settings, in localStorage. Python uses it through `storage.py`.
// Unlike other browser storage, localStorage answers at once, so the player can be told of a failed save as it happens.
/** @import { Alert } from "./types.js" */

const REFUSED = "This browser does not let the page keep anything.";
const FULL = "This browser has no room left for the page. You can download the save instead.";
const LOCK_WAIT_MS = 700; // for the page that this one replaces, as in a reload, to release the lock

/** Returns the browser's localStorage, or null if the page is not allowed to use it. */
function availableStorage() {
  try {
    window.localStorage.getItem("");
    return window.localStorage;
  } catch {
    return null;
  }
}

/** One game's files, as texts by name. If the game is open in several tabs, only one of them may write. */
export class Store {
  /** @param {string} gameName keeps the files of games on one site apart */
  constructor(gameName) {
    this.prefix = `duelkit/${gameName}/`;
    this.storage = availableStorage();
    this.isWriter = true;
    /** @type {Map<string, string>} what could not be stored, so that play goes on and it can still be downloaded */
    this.unsaved = new Map();
    /** @type {Map<string, string>} what this tab last saw in each file, to notice if another has written since */
    this.lastSeen = new Map();
  }

  /**
   * Becomes the one tab that writes: now, or else once the other has closed.
   * @returns {Promise<Alert[]>} what the player should be told
   */
  async open() {
    if (!this.storage) return [[REFUSED, "You can play on, and download your save before you leave."]];
    if (navigator.locks) await this.requestLock();
    if (this.isWriter) return [];
    return [["This game is open in another tab.", "Nothing is saved here until you close that one."]];
  }

  /**
   * Asks for the game's lock, and waits a moment for it. The request stands after that, until it is granted.
   * @returns {Promise<unknown>}
   */
  requestLock() {
    this.isWriter = false;
    return new Promise((stopWaiting) => {
      const holdLock = () => {
        this.isWriter = true;
        stopWaiting(null);
        return new Promise(() => {}); // a lock is held until this settles, so until the tab closes
      };
      // Where locks are refused, this tab writes anyway. `put` still checks for another tab's save first.
      navigator.locks.request(this.prefix, holdLock).catch(holdLock);
      // The query is answered after any grant that is already on its way, which a busy page may not yet have seen.
      setTimeout(() => navigator.locks.query().then(stopWaiting, stopWaiting), LOCK_WAIT_MS);
    });
  }

  /** Returns whether this is the tab that may write. */
  mayWrite() {
    return this.isWriter;
  }

  /**
   * Returns a file's text, which is empty if there is no such file.
   * @param {string} name
   */
  get(name) {
    const stored = this.storage?.getItem(this.prefix + name) ?? "";
    this.lastSeen.set(name, stored);
    return this.unsaved.get(name) ?? stored;
  }

  /**
   * Stores a file, or removes it if the text is empty. Returns why that failed, or an empty string.
   * @param {string} name
   * @param {string} text
   */
  put(name, text) {
    this.unsaved.set(name, text);
    if (!this.storage) return ""; // the player was told at the start

    const key = this.prefix + name;
    const stored = this.storage.getItem(key) ?? "";
    if (this.lastSeen.has(name) && this.lastSeen.get(name) !== stored) {
      this.isWriter = false;
      return "Another tab has saved since, and its save is kept.";
    }
    try {
      if (text) this.storage.setItem(key, text);
      else this.storage.removeItem(key);
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      return isFull ? FULL : REFUSED;
    }
    this.unsaved.delete(name);
    this.lastSeen.set(name, text);
    return "";
  }
}
