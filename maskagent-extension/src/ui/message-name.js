// The build and the interface both name a message after its English text.

/**
 * `chrome.i18n` allows only letters, digits and `_` in a name, so this is a hash.
 * @param {string} english
 * @returns {string}
 */
export function messageName(english) {
  let hash = 0x811c9dc5;
  for (const character of english)
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return `m${(hash >>> 0).toString(36)}`;
}
