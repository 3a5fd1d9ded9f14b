// The page's own buttons: pause, hint, saves, full screen, and the link to a finished run.
/** @import { Controls, Host, Send, Site } from "./types.js" */
/** @import { Store } from "./store.js" */
import { byId, make } from "./dom.js";
import { tr } from "./words.js";

const LARGEST_SAVE = 20_000_000;
const LINK_LABEL = "Copy a link to this run";

/** @param {string} id */
const button = (id) => /** @type {HTMLButtonElement} */ (byId(id));

/**
 * @param {string} id
 * @param {() => void} act
 */
function onPress(id, act) {
  button(id).onclick = (event) => {
    if (event.detail) button(id).blur(); // after a click, keys go to the game again
    act();
  };
}

/**
 * @param {Host} host
 * @param {Store} store
 * @param {Send} send
 */
function offerSaves(host, store, send) {
  const box = /** @type {HTMLDialogElement} */ (byId("save-box"));
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  const note = byId("save-note");
  onPress("saves", () => {
    const name = host.save_name();
    button("upload").disabled = !name;
    button("download").disabled = !(name && store.get(name));
    note.textContent = name
      ? tr("It is the same file as on a computer. Loading one takes the place of the save here.")
      : tr("Open a game that keeps a save first.");
    send(["blur"]);
    box.showModal();
  });
  button("download").onclick = () => {
    const name = host.save_name();
    const href = URL.createObjectURL(new Blob([store.get(name)], { type: "application/json" }));
    make("a", { href, download: name.replace("saves/", "") }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  button("upload").onclick = () => picker.click();
  button("close").onclick = () => box.close();
  box.onclose = () => button("saves").blur();
  picker.onchange = async () => {
    const file = picker.files?.[0];
    if (!file) return;
    const fault =
      file.size > LARGEST_SAVE
        ? tr("This file is too large to be a save.")
        : host.take_save(file.name, await file.text());
    picker.value = "";
    note.textContent = fault;
    if (!fault) box.close();
  };
}

/**
 * Gives the function to call when the screen changes.
 * @param {Site} site
 * @param {Host} host
 * @param {Store} store
 * @param {Send} send
 */
export function setUpRail(site, host, store, send) {
  const link = /** @type {HTMLAnchorElement} */ (byId("link"));
  onPress("pause", () => send(["press", "back"]));
  onPress("hint", () => send(["press", "hint"]));
  onPress("full", () => {
    const change = document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen();
    change.catch(() => {});
  });
  button("full").hidden = !document.fullscreenEnabled;
  offerSaves(host, store, send);
  link.onclick = (event) => {
    if (!navigator.clipboard || link.textContent !== tr(LINK_LABEL)) return; // then it opens, like any link
    event.preventDefault();
    navigator.clipboard.writeText(link.href).then(
      () => Object.assign(link, { textContent: tr("Copied") }),
      () => Object.assign(link, { textContent: tr("Open the link") }),
    );
    if (event.detail) link.blur();
  };
  return (/** @type {Controls} */ { offersHint, seed, game }) => {
    button("hint").disabled = !offersHint;
    link.hidden = seed === null;
    if (seed === null) return;
    const address = new URL(location.pathname, location.href);
    address.search = String(new URLSearchParams(site.pack ? { seed } : { game: game ?? "", seed }));
    if (link.href !== address.href) Object.assign(link, { href: address.href, textContent: tr(LINK_LABEL) });
  };
}
