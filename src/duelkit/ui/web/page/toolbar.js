// The page's own buttons: pause, hint, saves and full screen, and the link to a run that has just ended.
/** @import { SaveDialog } from "./save-dialog.js" */
/** @import { ScreenState, SendEvent, SiteConfig } from "./types.js" */
import { buttonById, byId, isFromPointer } from "./dom.js";
import { tr } from "./words.js";

const COPY_LINK_LABEL = "Copy a link to this run";

/**
 * Gives a toolbar button its action. After a click it gives up the focus, so that keys go to the game again.
 * @param {string} id
 * @param {() => void} action
 */
function onPress(id, action) {
  const button = buttonById(id);
  button.onclick = (event) => {
    if (isFromPointer(event)) button.blur();
    action();
  };
}

/** Enters full screen, or leaves it. */
async function toggleFullScreen() {
  try {
    if (document.fullscreenElement) await document.exitFullscreen();
    else await document.documentElement.requestFullscreen();
  } catch {
    // The browser refused, and the page stays as it is.
  }
}

/** Runs the toolbar of `index.html`, and the link that lets someone else play the same seed. */
export class Toolbar {
  /**
   * @param {SiteConfig} config
   * @param {SaveDialog} saveDialog
   * @param {SendEvent} sendEvent
   */
  constructor(config, saveDialog, sendEvent) {
    this.isArcade = config.pack === "";
    this.runLink = /** @type {HTMLAnchorElement} */ (byId("run-link"));
    this.runLink.onclick = (event) => this.copyRunLink(event);
    onPress("pause", () => sendEvent({ type: "command", name: "back" }));
    onPress("hint", () => sendEvent({ type: "command", name: "hint" }));
    onPress("saves", () => saveDialog.open());
    onPress("full-screen", toggleFullScreen);
    buttonById("full-screen").hidden = !document.fullscreenEnabled;
  }

  /**
   * Enables the hint button and shows the link, if a screen offers them.
   * @param {ScreenState} screen
   */
  update({ offersHint, seed, game }) {
    buttonById("hint").disabled = !offersHint;
    this.runLink.hidden = seed === null;
    if (seed === null) return;

    const url = new URL(location.pathname, location.href);
    if (this.isArcade) url.searchParams.set("game", game ?? "");
    url.searchParams.set("seed", seed);
    if (this.runLink.href !== url.href) {
      this.runLink.href = url.href;
      this.runLink.textContent = tr(COPY_LINK_LABEL);
    }
  }

  /**
   * Copies the link on its first click. After that, or where there is no clipboard, it opens as any link does.
   * @param {MouseEvent} click
   */
  async copyRunLink(click) {
    const link = this.runLink;
    if (!navigator.clipboard || link.textContent !== tr(COPY_LINK_LABEL)) return;
    click.preventDefault();
    if (isFromPointer(click)) link.blur();
    try {
      await navigator.clipboard.writeText(link.href);
      link.textContent = tr("Copied");
    } catch {
      link.textContent = tr("Open the link");
    }
  }
}
