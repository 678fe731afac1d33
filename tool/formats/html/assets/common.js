// What the other scripts share. They are joined into one for the index and one for sources.

/* exported element, collator, isTyping */

"use strict";

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children Strings are text, never markup.
 */
function element(tag, attributes, ...children) {
  const result = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) result.setAttribute(name, value);
  result.append(...children);
  return result;
}

const collator = new Intl.Collator("en", { numeric: true });

/** @param {KeyboardEvent} event Whether the key is for something else than our shortcuts. */
function isTyping(event) {
  const isInBox = event.target instanceof HTMLInputElement && event.target.type === "search";
  return isInBox || event.ctrlKey || event.metaKey || event.altKey;
}
