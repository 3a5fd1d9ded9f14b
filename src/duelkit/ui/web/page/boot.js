// Checks that the browser can run the game, loads `main.js`, and shows any failure to the player.
// It is set into the page itself, and written in old syntax, so that any browser can at least say why it cannot play.
(function () {
  /** @param {string} id */
  function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
  }

  /**
   * Replaces the game with a message, and a button to try again.
   * @param {string} message
   */
  function showFailure(message) {
    byId("stage").hidden = true;
    byId("toolbar").hidden = true;
    byId("progress").hidden = true;
    byId("loading").hidden = false;
    byId("message").textContent = message;
    byId("retry").hidden = false;
    byId("retry").onclick = function () {
      location.reload();
    };
  }

  /** Returns whether the browser has the newest features that the game relies on. */
  function isBrowserSupported() {
    var offscreenContext = window.OffscreenCanvasRenderingContext2D;
    var canPaintInWorker = offscreenContext && "roundRect" in offscreenContext.prototype;
    return Boolean(window.WebAssembly && window.DecompressionStream && canPaintInWorker);
  }

  function loadMainScript() {
    var config = JSON.parse(byId("site-config").textContent || "");
    var script = document.createElement("script");
    script.type = "module";
    script.src = config.scriptFolder + "main.js";
    script.onerror = function () {
      showFailure("Part of the game failed to arrive. Check your connection, and try again.");
    };
    document.head.appendChild(script);
  }

  // The other scripts report a failure by this event; see `dom.js`.
  addEventListener("duelkit-failure", function (event) {
    showFailure(/** @type {CustomEvent<string>} */ (event).detail);
  });
  if (location.protocol === "file:") {
    showFailure("This game cannot be opened as a file. It needs a web server: try `duelkit web --serve`.");
  } else if (!isBrowserSupported()) {
    showFailure("This browser cannot run the game. It needs a recent Chrome, Edge, Firefox or Safari.");
  } else {
    loadMainScript();
  }
})();
