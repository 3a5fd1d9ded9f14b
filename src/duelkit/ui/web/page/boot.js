// Set into the page itself, and in old syntax, so that any browser can at least say why it cannot play.
(function () {
  /** @param {string} id */
  function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
  }

  /** @param {string} text */
  function fail(text) {
    byId("message").textContent = text;
    byId("loading").hidden = byId("retry").hidden = false;
    byId("progress").hidden = byId("stage").hidden = byId("rail").hidden = true;
    byId("retry").onclick = function () {
      location.reload();
    };
  }

  addEventListener("duelkit-failure", function (event) {
    fail(/** @type {CustomEvent<string>} */ (event).detail);
  });
  var pen = window.OffscreenCanvasRenderingContext2D;
  if (location.protocol === "file:") {
    fail("This game cannot be opened as a file. It needs a web server: try `duelkit web --serve`.");
  } else if (!(window.WebAssembly && window.DecompressionStream && pen && "roundRect" in pen.prototype)) {
    fail("This browser cannot run the game. It needs a recent Chrome, Edge, Firefox or Safari.");
  } else {
    var script = document.createElement("script");
    script.type = "module";
    script.src = JSON.parse(byId("site").textContent || "").page + "main.js";
    script.onerror = function () {
      fail("Part of the game failed to arrive. Check your connection, and try again.");
    };
    document.head.appendChild(script);
  }
})();
