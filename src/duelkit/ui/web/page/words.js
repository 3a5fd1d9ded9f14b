// The page's own texts, in the player's language. `page_words.py` lists them.

/** @type {Record<string, string>} */
let words = {};
/** @type {[Node, string][] | undefined} */
let originals;

/** @param {string} text */
export const tr = (text) => (Object.hasOwn(words, text) ? words[text] : text);

/**
 * @param {Record<string, string>} translations
 * @param {string} language
 */
export function speak(translations, language) {
  words = translations;
  document.documentElement.lang = language.replace("_", "-");
  originals ??= [
    ...document.querySelectorAll("#save-title, #save-box button, #turn p, #retry"),
    ...[...document.querySelectorAll("#board, #rail, #rail button")].flatMap((part) =>
      ["aria-label", "title"].flatMap((name) => part.getAttributeNode(name) ?? []),
    ),
  ].map((node) => [node, node.textContent ?? ""]);
  for (const [node, text] of originals) node.textContent = tr(text);
}
