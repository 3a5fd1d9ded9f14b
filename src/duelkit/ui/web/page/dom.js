// Small helpers for the page's elements.

/**
 * Returns an element of `index.html`, which must be there.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Returns a button of `index.html`, which must be there.
 * @param {string} id
 */
export function buttonById(id) {
  return /** @type {HTMLButtonElement} */ (byId(id));
}

/**
 * Creates an element with these properties. Text is only ever set as `textContent`, so that nothing in a pack or in a
 * player's name can become markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function createElement(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * Returns whether a click came from a mouse or a finger, and not from a key or a screen reader.
 * @param {MouseEvent} click
 */
export function isFromPointer(click) {
  return click.detail > 0;
}

/**
 * Has `boot.js` replace the game with a message that says why it cannot go on.
 * @param {string} message
 */
export function reportFailure(message) {
  dispatchEvent(new CustomEvent("duelkit-failure", { detail: message }));
}
