// Draws the index's tables of modules and of sources, from the data in the page.
// Only the rows that can be seen exist, so that any number of files is quick.

"use strict";

(() => {
  /**
   * @typedef {[hit: number, found: number]} Ratio
   *
   * @typedef {object} Entry A module, a source or a folder.
   * @property {string} name
   * @property {Ratio[]} ratios One for each measure. Lines come first.
   * @property {string} [link] A source's page.
   * @property {Entry[]} [children] What a folder holds.
   * @property {boolean} [isOpen]
   *
   * @typedef {object} Column
   * @property {string} heading
   * @property {(a: Entry, b: Entry) => number} compare
   * @property {(entry: Entry) => (Node | string)[]} draw
   */

  /** So many entries of a list are shown at first, and so many more on request. */
  const BATCH = 200;
  /** Folders start open, level by level, while there are no more rows than this. */
  const FIRST_ROWS = 60;

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  /** @type {{measures: string[], modules: Entry[], sources: Entry[]}} */
  const data = JSON.parse(byId("data").textContent || "");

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

  /**
   * As on the terminal, only all is 100%, and only none is 0%.
   * @param {Ratio} ratio
   */
  function percentage([hit, found]) {
    if (!found) return "-";
    const rounded = Math.round((10000 * hit) / found);
    const hundredths = Math.min(Math.max(rounded, hit ? 1 : 0), hit < found ? 9999 : 10000);
    return `${(hundredths / 100).toFixed(2)}%`;
  }

  /** @param {Ratio} ratio With nothing to cover, it sorts after 100%. */
  const share = ([hit, found]) => (found ? hit / found : 2);
  /** @param {Entry} entry */
  const missedLines = (entry) => entry.ratios[0][1] - entry.ratios[0][0];
  const collator = new Intl.Collator("en", { numeric: true });

  /**
   * @param {Ratio} ratio
   * @param {boolean} hasGauge
   */
  function drawRatio(ratio, hasGauge) {
    const gauge = element("span", { class: "gauge", style: `--share: ${percentage(ratio)}` });
    const text = element("span", { title: ratio.join(" of ") }, percentage(ratio));
    return hasGauge && ratio[1] ? [gauge, text] : [text];
  }

  /** @type {Column[]} */
  const columns = [
    {
      heading: "Name",
      compare: (a, b) =>
        Number(!a.children) - Number(!b.children) || collator.compare(a.name, b.name),
      draw: (entry) => [entry.link ? element("a", { href: entry.link }, entry.name) : entry.name],
    },
    {
      heading: "Missed lines",
      compare: (a, b) => missedLines(b) - missedLines(a),
      draw: (entry) => [`${missedLines(entry)} `, element("small", {}, `of ${entry.ratios[0][1]}`)],
    },
    ...data.measures.map(
      /** @returns {Column} */
      (heading, i) => ({
        heading,
        compare: (a, b) => share(a.ratios[i]) - share(b.ratios[i]),
        draw: (entry) => drawRatio(entry.ratios[i], i === 0),
      }),
    ),
  ];

  /** A table that can be sorted, and whose folders open and close. */
  class Listing {
    /**
     * @param {HTMLElement} table
     * @param {Entry[]} entries
     * @param {number} firstBatch
     */
    constructor(table, entries, firstBatch) {
      this.entries = entries;
      this.firstBatch = firstBatch;
      /** @type {WeakMap<Entry[], number>} How many of a list to show. */
      this.limits = new WeakMap();
      this.column = columns[0];
      this.direction = 1;
      this.headings = columns.map((column) => {
        const button = element("button", {}, column.heading);
        button.addEventListener("click", () => this.sortBy(column));
        return element("th", {}, button);
      });
      this.body = element("tbody", {});
      table.append(element("thead", {}, element("tr", {}, ...this.headings)), this.body);
      this.draw();
    }

    /** @param {Column} column The worst come first, and on a second click last. */
    sortBy(column) {
      this.direction = column === this.column ? -this.direction : 1;
      this.column = column;
      this.draw();
    }

    draw() {
      const isAscending = this.direction > 0 !== (this.column === columns[1]);
      this.headings.forEach((heading, i) => {
        const order = isAscending ? "ascending" : "descending";
        heading.setAttribute("aria-sort", columns[i] === this.column ? order : "none");
      });
      this.body.replaceChildren(...this.rowsOf(this.entries, 0));
    }

    /**
     * A button that changes the rows from its own on, and keeps the focus.
     * @param {Record<string, string>} attributes
     * @param {string} label
     * @param {() => void} change
     */
    button(attributes, label, change) {
      const button = element("button", attributes, label);
      button.addEventListener("click", () => {
        const row = [...this.body.children].findIndex((it) => it.contains(button));
        change();
        this.draw();
        const successor = this.body.children[row].querySelector("button, a");
        if (successor instanceof HTMLElement) successor.focus();
      });
      return button;
    }

    /**
     * @param {Entry} entry
     * @param {number} depth
     */
    rowOf(entry, depth) {
      const cells = columns.map((column) => element("td", {}, ...column.draw(entry)));
      if (entry.children) {
        const toggle = () => (entry.isOpen = !entry.isOpen);
        const attributes = { "aria-expanded": String(Boolean(entry.isOpen)) };
        cells[0].replaceChildren(this.button(attributes, entry.name, toggle));
      }
      return element("tr", { style: `--depth: ${depth}` }, ...cells);
    }

    /**
     * @param {Entry[]} entries
     * @param {number} depth
     * @returns {HTMLElement[]}
     */
    rowsOf(entries, depth) {
      const limit = this.limits.get(entries) || this.firstBatch;
      const rows = [...entries]
        .sort((a, b) => this.direction * this.column.compare(a, b))
        .slice(0, limit)
        .flatMap((entry) => [
          this.rowOf(entry, depth),
          ...(entry.children && entry.isOpen ? this.rowsOf(entry.children, depth + 1) : []),
        ]);
      if (entries.length > limit) {
        const label = `Show more (${entries.length - limit} left)`;
        const more = this.button({ class: "more" }, label, () =>
          this.limits.set(entries, limit + BATCH),
        );
        const cell = element("td", { colspan: String(columns.length) }, more);
        rows.push(element("tr", { style: `--depth: ${depth}` }, cell));
      }
      return rows;
    }
  }

  /**
   * Groups sources by the first part of their paths. A folder that holds only
   * another shares its row.
   * @param {Entry[]} sources
   * @returns {Entry[]}
   */
  function makeTree(sources) {
    /** @type {Map<string, Entry[]>} */
    const folders = new Map();
    for (const source of sources) {
      const folder = source.name.slice(0, source.name.indexOf("/", 1) + 1);
      const contents = folders.get(folder) || [];
      contents.push({ ...source, name: source.name.slice(folder.length) });
      folders.set(folder, contents);
    }
    return [...folders].flatMap(([name, contents]) => {
      if (!name) return contents;
      const children = makeTree(contents);
      if (children.length === 1 && children[0].children)
        return { ...children[0], name: name + children[0].name };
      /** @type {(measure: number, part: number) => number} */
      const sum = (measure, part) =>
        children.reduce((total, child) => total + child.ratios[measure][part], 0);
      return { name, children, ratios: data.measures.map((_, i) => [sum(i, 0), sum(i, 1)]) };
    });
  }

  /** @param {Entry[]} tree */
  function openFirstLevels(tree) {
    for (let level = tree, rows = tree.length; level.length; ) {
      const below = level.flatMap((entry) => entry.children || []);
      rows += below.length;
      if (rows > FIRST_ROWS) return;
      for (const entry of level) entry.isOpen = true;
      level = below;
    }
  }

  const tree = makeTree(data.sources);
  openFirstLevels(tree);
  new Listing(byId("modules"), data.modules, 10);
  const sources = new Listing(byId("sources"), tree, BATCH);
  const search = /** @type {HTMLInputElement} */ (byId("search"));

  /** Lists the sources whose paths have all the words, in any case. */
  function showMatches() {
    const words = search.value.toLowerCase().split(" ").filter(Boolean);
    const matches = data.sources.filter((source) =>
      words.every((word) => source.name.toLowerCase().includes(word)),
    );
    byId("matches").textContent = words.length ? `${matches.length} of ${data.sources.length}` : "";
    sources.entries = words.length ? matches : tree;
    sources.draw();
  }

  search.addEventListener("input", showMatches);
  // On going back, the browser puts the words back without an event.
  window.addEventListener("pageshow", () => search.value && showMatches());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
})();
