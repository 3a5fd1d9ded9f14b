// Puts the page's own texts into the player's language. `page_words.py` lists those texts.

const TRANSLATED_ELEMENTS = "#save-title, #save-dialog button, #rotate-prompt p, #retry";
const LABELLED_ELEMENTS = "#scene-description, #toolbar, #toolbar button";
const LABEL_ATTRIBUTES = ["aria-label", "title"];

/** @type {Record<string, string>} by their English */
let translations = {};
/** @type {Map<Node, string> | null} the English of each fixed text, so that the language can change again */
let englishTexts = null;

/**
 * Returns an English text in the player's language, or as it is if it has no translation.
 * @param {string} text
 */
export function tr(text) {
  return Object.hasOwn(translations, text) ? translations[text] : text;
}

/** Returns the elements and the attributes of `index.html` whose text is to be translated. */
function translatableNodes() {
  /** @type {Node[]} */
  const nodes = [...document.querySelectorAll(TRANSLATED_ELEMENTS)];
  for (const element of document.querySelectorAll(LABELLED_ELEMENTS)) {
    for (const name of LABEL_ATTRIBUTES) {
      const attribute = element.getAttributeNode(name);
      if (attribute) nodes.push(attribute);
    }
  }
  return nodes;
}

/**
 * Switches the page to a language, and translates its fixed texts.
 * @param {string} language a code as gettext spells it, such as `pt_BR`
 * @param {Record<string, string>} newTranslations
 */
export function setLanguage(language, newTranslations) {
  translations = newTranslations;
  document.documentElement.lang = language.replace("_", "-");
  englishTexts ??= new Map(translatableNodes().map((node) => [node, node.textContent ?? ""]));
  for (const [node, english] of englishTexts) node.textContent = tr(english);
}
