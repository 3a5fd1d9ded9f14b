// The dialog in which the player downloads the open game's save as a file, or loads one in its place.
/** @import { Store } from "./store.js" */
/** @import { Host, SendEvent } from "./types.js" */
import { buttonById, byId, createElement } from "./dom.js";
import { tr } from "./words.js";

const MAX_SAVE_BYTES = 20_000_000;
const DOWNLOAD_URL_LIFETIME_MS = 60_000; // the browser does not say when it has finished with the URL

/** Runs the `<dialog>` of `index.html`. The game's clock stands still while it is open. */
export class SaveDialog {
  /**
   * @param {Host} host
   * @param {Store} store
   * @param {SendEvent} sendEvent
   */
  constructor(host, store, sendEvent) {
    this.host = host;
    this.store = store;
    this.sendEvent = sendEvent;
    this.dialog = /** @type {HTMLDialogElement} */ (byId("save-dialog"));
    this.filePicker = /** @type {HTMLInputElement} */ (byId("save-file"));
    this.note = byId("save-note");

    buttonById("download").onclick = () => this.downloadSave();
    buttonById("upload").onclick = () => this.filePicker.click();
    buttonById("close").onclick = () => this.dialog.close();
    this.filePicker.onchange = () => this.importPickedFile();
    // Closing gives the focus back to the toolbar's button, which would then take the game's keys.
    this.dialog.onclose = () => buttonById("saves").blur();
  }

  /** Whether the dialog is showing. */
  get isOpen() {
    return this.dialog.open;
  }

  /** Shows the dialog, with only those buttons enabled that can do something. */
  open() {
    const saveName = this.host.save_name();
    const keepsASave = saveName !== "";
    const hasSave = keepsASave && this.store.get(saveName) !== "";
    buttonById("upload").disabled = !keepsASave;
    buttonById("download").disabled = !hasSave;
    this.note.textContent = keepsASave
      ? tr("It is the same file as on a computer. Loading one takes the place of the save here.")
      : tr("Open a game that keeps a save first.");
    this.sendEvent({ type: "blur" });
    this.dialog.showModal();
  }

  /** Has the browser download the save, under the name that it has on a computer. */
  downloadSave() {
    const saveName = this.host.save_name();
    const url = URL.createObjectURL(new Blob([this.store.get(saveName)], { type: "application/json" }));
    createElement("a", { href: url, download: saveName.replace("saves/", "") }).click();
    setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_URL_LIFETIME_MS);
  }

  /** Makes the file that the player has picked the game's save and closes the dialog, or else says why it cannot. */
  async importPickedFile() {
    const file = this.filePicker.files?.[0];
    if (!file) return;
    const failure =
      file.size > MAX_SAVE_BYTES
        ? tr("This file is too large to be a save.")
        : this.host.import_save(file.name, await file.text());
    this.filePicker.value = ""; // so that picking the same file again counts as a change
    this.note.textContent = failure;
    if (!failure) this.dialog.close();
  }
}
