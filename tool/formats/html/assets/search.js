// Finds the files and the functions that a reader has asked for, by some words or a pasted path.

/* exported findMatches, linkToLine */

/**
 * @typedef {object} Found
 * @property {string} name
 * @property {string} link
 * @property {string} [place] Where a function is.
 * @property {Ratio[]} ratios For a function, only whether it has run.
 */

/**
 * On one page, a source is "#F1-source", and its line "#F1-L2".
 * @param {Entry} source
 * @param {number | string} line
 */
function linkToLine({ link = "" }, line) {
  return link.startsWith("#") ? link.replace("source", `L${line}`) : `${link}#L${line}`;
}

/**
 * How many parts two paths have in common at their ends.
 * @param {string[]} a
 * @param {string[]} b
 */
function commonEnd(a, b) {
  let count = 0;
  const most = Math.min(a.length, b.length);
  while (count < most && a[a.length - 1 - count] === b[b.length - 1 - count]) ++count;
  return count;
}

/**
 * A pasted path may be from another checkout, so those that end most like it are taken.
 * @param {string} path
 * @param {Entry[]} sources
 * @param {string} root
 */
function findByEnd(path, sources, root) {
  const parts = path.split(/[/\\]/);
  const lengths = sources.map((it) => commonEnd((root + it.name).toLowerCase().split("/"), parts));
  const best = lengths.reduce((a, b) => Math.max(a, b), 1);
  return sources.filter((_, i) => lengths[i] === best);
}

/**
 * Those whose own name is the text come first, and then those where it starts so.
 * @template {{name: string}} T
 * @param {T[]} all
 * @param {string} text
 * @param {(name: string) => string} ownName
 */
function findByWords(all, text, ownName) {
  const words = text.split(" ").filter(Boolean);
  /** @type {T[][]} */
  const ranks = [[], [], []];
  for (const it of all) {
    const name = it.name.toLowerCase();
    if (!words.every((word) => name.includes(word))) continue;
    const own = ownName(name);
    ranks[own === text || name === text ? 0 : own.startsWith(text) ? 1 : 2].push(it);
  }
  return ranks;
}

/**
 * @param {string} query Such as "parse json", or "/home/me/src/a.c:12:5: error".
 * @param {Entry[]} sources
 * @param {Found[]} functions
 * @param {string} root
 * @returns {Found[]}
 */
function findMatches(query, sources, functions, root) {
  const pasted = query.trim().toLowerCase().replace(/^["']|["']$/g, "");
  const [, text = pasted, line] = /^(.+?)(?::|#l|\()(\d+)(?:[:),].*)?$/.exec(pasted) || [];
  const ending = text.includes(".") ? /$/ : /\.\w+$/;
  const files = findByWords(sources, text, (name) => name.replace(/.*\//s, "").replace(ending, ""));
  if (files.every((it) => !it.length) && /[/\\]/.test(text))
    files[0] = findByEnd(text, sources, root);
  /** @param {string} name */
  const unqualified = (name) => name.replace(/[(<].*/, "").replace(/.*[ :]/, "");
  const named = findByWords(functions, pasted, unqualified);
  return files.flatMap((rank, i) => [
    ...rank.map((it) => ({
      name: line ? `${it.name}:${line}` : it.name,
      link: line ? linkToLine(it, line) : it.link || "",
      ratios: it.ratios,
    })),
    ...named[i],
  ]);
}
