// Draws the index from the data in the page, and keeps what the reader has done with it.

/* global element, collator, isTyping, Listing, findMatches, linkToLine */
/* exported receiveFunctions */

/** @type {(all: [name: string, line: number, hasRun: number][][]) => void} By source. */
let receiveFunctions;

(() => {
  /** Folders start open, level by level, while there are no more rows than this. */
  const FIRST_ROWS = 60;
  const MOST_MATCHES = 100;

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const search = /** @type {HTMLInputElement} */ (byId("search"));

  /** @type {{root: string, measures: string[], modules: Entry[], sources: Entry[]}} */
  const data = JSON.parse(byId("data").textContent || "");
  const isOnePage = Boolean(document.querySelector(".source"));

  /** @type {(column: number, limits?: Record<string, number>) => ListingState} */
  const sortedBy = (column, limits = {}) => ({ column, direction: 1, isOpen: {}, limits });
  const state = {
    query: "",
    selected: 0,
    module: "",
    tab: "tree",
    scroll: 0,
    /** @type {Record<string, ListingState>} */
    tables: {
      modules: sortedBy(0, { "": 10 }),
      tree: sortedBy(0),
      worst: sortedBy(1),
      never: sortedBy(1),
    },
  };

  /** @param {(storage: Storage, key: string) => void} use A browser may refuse storage. */
  function withStorage(use) {
    try {
      use(sessionStorage, `everprof 1 ${location.pathname.replace(/index\.html$/, "")}`);
    } catch {
      return;
    }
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

  /**
   * @param {Ratio} ratio
   * @param {boolean} hasGauge
   */
  function drawRatio(ratio, hasGauge) {
    const gauge = element("span", { class: "gauge", style: `--share: ${percentage(ratio)}` });
    const text = element("span", { title: ratio.join(" of ") }, percentage(ratio));
    return hasGauge && ratio[1] ? [gauge, text] : [text];
  }

  /** @type {Column} */
  const nameColumn = {
    heading: "Name",
    compare: (a, b) =>
      Number(!a.children) - Number(!b.children) || collator.compare(a.name, b.name),
    draw: (entry) => [entry.link ? element("a", { href: entry.link }, entry.name) : entry.name],
  };
  /** @type {Column[]} */
  const columns = [
    nameColumn,
    {
      heading: "Missed lines",
      compare: (a, b) => missedLines(b) - missedLines(a),
      draw: (entry) => [`${missedLines(entry)} `, element("small", {}, `of ${entry.ratios[0][1]}`)],
      startsDescending: true,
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
  /** @type {Column} */
  const placeColumn = {
    heading: "Source",
    compare: (a, b) => collator.compare(a.place || "", b.place || ""),
    draw: (entry) => [entry.place || ""],
  };

  /**
   * Groups sources by the first part of their paths. A folder that holds only another shares
   * its row.
   * @param {Entry[]} sources
   * @param {string} above
   * @returns {Entry[]}
   */
  function makeTree(sources, above) {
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
      const path = above + name;
      const children = makeTree(contents, path);
      if (children.length === 1 && children[0].children)
        return { ...children[0], name: name + children[0].name };
      /** @type {(measure: number, part: number) => number} */
      const sum = (measure, part) =>
        children.reduce((total, child) => total + child.ratios[measure][part], 0);
      return { name, path, children, ratios: data.measures.map((_, i) => [sum(i, 0), sum(i, 1)]) };
    });
  }

  /** @param {Entry[]} tree */
  function openFirstLevels(tree) {
    for (let level = tree, rows = tree.length; level.length; ) {
      const below = level.flatMap((entry) => entry.children || []);
      rows += below.length;
      if (rows > FIRST_ROWS) break;
      for (const entry of level) entry.startsOpen = true;
      level = below;
    }
    return tree;
  }

  /** @type {(Found & Entry)[] | undefined} */
  let functions;
  let areFunctionsAskedFor = isOnePage;

  /** There can be so many that they have a file of their own, which is read when it is needed. */
  function needFunctions() {
    if (!areFunctionsAskedFor) document.body.append(element("script", { src: "functions.js" }));
    areFunctionsAskedFor = true;
    return functions || [];
  }

  function drawSources() {
    const module = data.modules.findIndex((it) => it.name === state.module);
    /** @param {Entry} entry */
    const isInScope = (entry) => module < 0 || entry.modules?.includes(module);
    byId("scope").hidden = module < 0;
    byId("scope").textContent = `Only in ${state.module} ✕`;
    for (const tab of byId("tabs").children)
      tab.setAttribute("aria-pressed", String(tab.getAttribute("data-tab") === state.tab));

    const isOfFunctions = state.tab === "never";
    const all = isOfFunctions ? needFunctions().filter((it) => !it.ratios[0][0]) : data.sources;
    const entries = all.filter(isInScope);
    new Listing(
      byId("sources"),
      isOfFunctions ? [nameColumn, placeColumn] : columns,
      state.tab === "tree" ? openFirstLevels(makeTree(entries, "")) : entries,
      state.tables[state.tab],
    );
    byId("sources").classList.toggle("of-functions", isOfFunctions);
    byId("sources").hidden = isOfFunctions && !functions;
  }

  /** @param {number} index */
  function select(index) {
    const options = [...byId("results").children];
    state.selected = Math.max(0, Math.min(index, options.length - 1));
    options.forEach((it, i) => it.setAttribute("aria-selected", String(i === state.selected)));
    search.setAttribute("aria-activedescendant", options[state.selected]?.id || "");
  }

  /**
   * @param {Found} match
   * @param {number} index
   */
  function drawMatch({ name, link, place, ratios }, index) {
    const remark = place ? `${place}${ratios[0][0] ? "" : ", never run"}` : percentage(ratios[0]);
    const anchor = element("a", { href: link }, place ? element("code", {}, name) : name);
    const attributes = { id: `match-${index}`, role: "option" };
    return element("li", attributes, anchor, " ", element("small", {}, remark));
  }

  function drawMatches() {
    const isSearching = Boolean(state.query.trim());
    byId("found").hidden = !isSearching;
    byId("overview").hidden = isSearching;
    search.setAttribute("aria-expanded", String(isSearching));
    if (!isSearching) return;
    const all = findMatches(state.query, data.sources, needFunctions(), data.root);
    const cut = all.length > MOST_MATCHES ? `; these are the first ${MOST_MATCHES}` : "";
    byId("matches").textContent = functions ? `${all.length || "None"} found${cut}` : "Searching…";
    byId("results").replaceChildren(...all.slice(0, MOST_MATCHES).map(drawMatch));
    if (functions) select(state.selected);
  }

  /** Whether the scroll is yet to be put back, once there is enough to scroll. */
  let owesScroll = false;
  /** Whether Enter has been pressed before the functions have come. */
  let owesVisit = false;

  function visitSelected() {
    owesVisit = !functions;
    if (functions) byId("results").children[state.selected]?.querySelector("a")?.click();
  }

  receiveFunctions = (all) => {
    functions = data.sources.flatMap((source, i) =>
      (all[i] || []).map(([name, line, hasRun]) => ({
        name,
        link: linkToLine(source, line),
        place: `${source.name}:${line}`,
        modules: source.modules,
        ratios: /** @type {Ratio[]} */ ([[hasRun, 1]]),
      })),
    );
    if (state.tab === "never") drawSources();
    drawMatches();
    if (owesScroll) window.scrollTo(0, state.scroll);
    if (owesVisit) visitSelected();
    owesScroll = false;
  };

  /** @param {number} index */
  function showModule(index) {
    Object.assign(state, { module: data.modules[index]?.name || "", query: "" });
    search.value = "";
    drawMatches();
    drawSources();
    byId("contents").scrollIntoView();
  }

  /** A source links to its modules. The address is used once, so that it undoes nothing later. */
  function followAddress() {
    const module = /^#module=(\d+)$/.exec(location.hash);
    if (!module) return;
    history.replaceState(null, "", location.href.replace(/#.*/, ""));
    owesScroll = false;
    showModule(Number(module[1]));
  }

  function start() {
    withStorage((storage, key) => Object.assign(state, JSON.parse(storage.getItem(key) || "{}")));
    const modules = data.modules.map((it, i) => ({ ...it, link: `#module=${i}` }));
    new Listing(byId("modules"), columns, modules, state.tables.modules);
    search.value = state.query;
    drawSources();
    drawMatches();
    if (!isOnePage) {
      history.scrollRestoration = "manual";
      window.scrollTo(0, state.scroll);
      owesScroll = areFunctionsAskedFor;
    }
    followAddress();
  }

  start();
  window.addEventListener("hashchange", followAddress);
  window.addEventListener("pagehide", () => {
    if (!owesScroll) state.scroll = window.scrollY;
    withStorage((storage, key) => storage.setItem(key, JSON.stringify(state)));
  });
  // A page that the browser has kept for Back has not been told to scroll.
  window.addEventListener("pageshow", (event) => {
    if (event.persisted && !isOnePage) window.scrollTo(0, state.scroll);
  });

  byId("modules").addEventListener("click", (event) => {
    const link = event.target instanceof HTMLAnchorElement ? event.target : null;
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    showModule(Number(link.hash.replace(/\D+/, "")));
  });
  byId("scope").addEventListener("click", () => showModule(-1));
  for (const tab of byId("tabs").children)
    tab.addEventListener("click", () => {
      state.tab = tab.getAttribute("data-tab") || "";
      drawSources();
    });

  search.addEventListener("focus", needFunctions);
  search.addEventListener("input", () => {
    Object.assign(state, { query: search.value, selected: 0 });
    drawMatches();
  });
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && state.query.trim()) visitSelected();
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    select(state.selected + (event.key === "ArrowDown" ? 1 : -1));
    byId("results").children[state.selected]?.scrollIntoView({ block: "nearest" });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || isTyping(event)) return;
    event.preventDefault();
    search.select();
    search.focus();
  });
})();
