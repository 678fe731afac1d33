// A table that can be sorted, and whose folders open and close. Only the rows that can be seen
// exist, so that any number of files is quick.

/* global element */
/* exported Listing */

/**
 * @typedef {[hit: number, found: number]} Ratio
 *
 * @typedef {object} Entry A module, a source, a folder or a function.
 * @property {string} name
 * @property {Ratio[]} ratios One for each measure. Lines come first.
 * @property {string} [link]
 * @property {number[]} [modules] Those that a source is in.
 * @property {string} [place] Where a function is.
 * @property {string} [path] A folder's.
 * @property {Entry[]} [children] What it holds.
 * @property {boolean} [startsOpen]
 *
 * @typedef {object} Column
 * @property {string} heading
 * @property {(a: Entry, b: Entry) => number} compare
 * @property {(entry: Entry) => (Node | string)[]} draw
 * @property {boolean} [startsDescending]
 *
 * @typedef {object} ListingState What the reader has done with a table.
 * @property {number} column That it is sorted by.
 * @property {number} direction
 * @property {Record<string, boolean>} isOpen By a folder's path.
 * @property {Record<string, number>} limits How many of its entries are shown.
 */

/** So many entries of a list are shown at first, and so many more on request. */
const BATCH = 200;

class Listing {
  /**
   * @param {HTMLElement} table
   * @param {Column[]} columns
   * @param {Entry[]} entries
   * @param {ListingState} state It is changed in place.
   */
  constructor(table, columns, entries, state) {
    this.columns = columns;
    this.entries = entries;
    this.state = state;
    this.headings = columns.map((column, i) => {
      const button = element("button", {}, column.heading);
      button.addEventListener("click", () => this.sortBy(i));
      return element("th", {}, button);
    });
    this.body = element("tbody", {});
    table.replaceChildren(element("thead", {}, element("tr", {}, ...this.headings)), this.body);
    this.draw();
  }

  /** A stored state may be of a report that had more columns. */
  get column() {
    return this.columns[this.state.column] || this.columns[0];
  }

  /** @param {number} column The worst come first, and on a second click last. */
  sortBy(column) {
    this.state.direction = column === this.state.column ? -this.state.direction : 1;
    this.state.column = column;
    this.draw();
  }

  draw() {
    const isAscending = this.state.direction > 0 !== Boolean(this.column.startsDescending);
    this.headings.forEach((heading, i) => {
      const order = isAscending ? "ascending" : "descending";
      heading.setAttribute("aria-sort", this.columns[i] === this.column ? order : "none");
    });
    const rows = this.rowsOf(this.entries, "", 0);
    this.body.replaceChildren(...(rows.length ? rows : [this.wideRow("There is none.", 0)]));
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
   * @param {Node | string} content
   * @param {number} depth
   */
  wideRow(content, depth) {
    const cell = element("td", { colspan: String(this.columns.length) }, content);
    return element("tr", { style: `--depth: ${depth}` }, cell);
  }

  /**
   * @param {Entry} entry
   * @param {number} depth
   * @returns {HTMLElement[]} Its row, and those of what it holds.
   */
  rowsFor(entry, depth) {
    const cells = this.columns.map((it) =>
      element("td", { "data-heading": it.heading }, ...it.draw(entry)),
    );
    const row = element("tr", { style: `--depth: ${depth}` }, ...cells);
    const { children, path = "" } = entry;
    if (!children) return [row];
    const isOpen = this.state.isOpen[path] ?? Boolean(entry.startsOpen);
    const toggle = () => (this.state.isOpen[path] = !isOpen);
    cells[0].replaceChildren(this.button({ "aria-expanded": String(isOpen) }, entry.name, toggle));
    return isOpen ? [row, ...this.rowsOf(children, path, depth + 1)] : [row];
  }

  /**
   * @param {Entry[]} entries
   * @param {string} path That of their folder.
   * @param {number} depth
   */
  rowsOf(entries, path, depth) {
    const limit = this.state.limits[path] || BATCH;
    const { compare } = this.column;
    const rows = [...entries]
      .sort((a, b) => this.state.direction * compare(a, b))
      .slice(0, limit)
      .flatMap((entry) => this.rowsFor(entry, depth));
    if (entries.length > limit) {
      const label = `Show more (${entries.length - limit} left)`;
      const showMore = () => (this.state.limits[path] = limit + BATCH);
      rows.push(this.wideRow(this.button({ class: "more" }, label, showMore), depth));
    }
    return rows;
  }
}
