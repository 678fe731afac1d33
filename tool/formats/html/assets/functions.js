// Sorts a source's functions, and links to them by name, as in "#parse" or "#Queue::pop()".

/* global element, collator */

(() => {
  const [LINE, CALLS, NAME] = [0, 1, 3];

  /** @param {HTMLTableRowElement} row */
  const nameIn = (row) => row.cells[NAME].firstChild?.textContent?.trim() || "";

  /**
   * @param {HTMLTableRowElement} row
   * @param {number} column
   */
  function numberIn(row, column) {
    const cell = row.cells[column];
    const text = cell.querySelector("[title]")?.getAttribute("title") || cell.textContent;
    return text === "ran" ? 1 : Number(text) || 0;
  }

  /** @param {HTMLTableCellElement} heading The worst come first, and on a second click last. */
  function sortBy(heading) {
    const column = heading.cellIndex;
    const usual = [LINE, CALLS, NAME].includes(column) ? "ascending" : "descending";
    const other = usual === "ascending" ? "descending" : "ascending";
    const order = heading.getAttribute("aria-sort") === usual ? other : usual;
    const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
    for (const it of table.rows[0].cells) it.setAttribute("aria-sort", "none");
    heading.setAttribute("aria-sort", order);

    const rows = [...table.tBodies[0].rows].map((row) => ({
      row,
      name: column === NAME ? nameIn(row) : "",
      number: numberIn(row, column),
    }));
    const sign = order === "ascending" ? 1 : -1;
    rows.sort((a, b) => sign * (collator.compare(a.name, b.name) || a.number - b.number));
    for (const { row } of rows) table.tBodies[0].append(row);
  }

  /** @param {ParentNode} within */
  const rowsIn = (within) =>
    /** @type {HTMLTableRowElement[]} */ ([...within.querySelectorAll(".functions tbody tr")]);

  /** @param {Element} list Where sources share a page, a name may be in several. */
  function addLinks(list) {
    const isAlone = list.parentElement?.id === "source";
    const seen = new Set();
    for (const row of rowsIn(list)) {
      const name = nameIn(row);
      const line = row.querySelector("a")?.hash || "";
      const href = isAlone && !seen.has(name) ? `#${encodeURIComponent(name)}` : line;
      seen.add(name);
      row.cells[NAME].firstChild?.replaceWith(element("a", { href }, name));
    }
  }

  /** The address stays, to be copied, so the line is not the page's target. */
  function followName() {
    document.querySelector(".named")?.classList.remove("named");
    const hash = location.hash.slice(1);
    if (!hash || document.getElementById(hash)) return;
    const wanted = new URLSearchParams(`name=${hash.replace(/\+/g, "%2B")}`).get("name");
    const rows = rowsIn(document);
    const row =
      rows.find((it) => nameIn(it) === wanted) ||
      rows.find((it) => nameIn(it).startsWith(`${wanted}(`));
    const line = document.getElementById(row?.querySelector("a")?.hash.slice(1) || "");
    line?.classList.add("named");
    if (!history.state?.place) line?.scrollIntoView();
  }

  for (const list of document.querySelectorAll(".function-list")) {
    list.addEventListener("toggle", () => addLinks(list), { once: true });
    for (const heading of list.querySelectorAll("th"))
      heading.addEventListener("click", () => sortBy(heading));
  }
  window.addEventListener("hashchange", followName);
  followName();
})();
