// Steps from one stretch of uncovered lines in a source to the next, and lists the
// tests that ran a line.

"use strict";

(() => {
  const UNCOVERED = ".text .miss, .text .part";

  /**
   * The lines at which to stop. A run of lines that never ran is one stop, even
   * if there are comments in it.
   * @returns {Element[]}
   */
  function findStops() {
    const lines = [...document.querySelectorAll(`.text .hit, ${UNCOVERED}`)];
    return lines.filter(
      (line, i) =>
        line.className === "part" ||
        (line.className === "miss" && (i === 0 || lines[i - 1].className !== "miss")),
    );
  }

  /**
   * The line that the address names, if it is in view; or else the first that
   * is, unless that is the top of the page.
   * @returns {Element | null}
   */
  function currentLine() {
    /** @param {Element} element */
    const isInView = (element) => {
      const box = element.getBoundingClientRect();
      return box.bottom > 0 && box.top < window.innerHeight;
    };
    const target = document.querySelector(".text :target");
    if (target && isInView(target)) return target;
    const chunk = window.scrollY && [...document.querySelectorAll(".chunk")].find(isInView);
    return (chunk && [...chunk.children].find(isInView)) || null;
  }

  /** @type {Element[] | undefined} */
  let stops;

  /** @param {boolean} isForward At either end, it goes round to the other. */
  function step(isForward) {
    stops = stops || findStops();
    const ordered = isForward ? stops : [...stops].reverse();
    const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const from = currentLine();
    const next =
      (from && ordered.find((stop) => from.compareDocumentPosition(stop) & side)) || ordered[0];
    if (next) window.location.replace(`#${next.id}`);
  }

  for (const button of document.querySelectorAll("[data-step]"))
    button.addEventListener("click", () => step(button.getAttribute("data-step") === "1"));

  /**
   * @typedef {object} Tests Those of one source.
   * @property {string[]} names
   * @property {{count: number, shown: number[]}[]} lists What a line's button refers to.
   */

  /** @param {Element} button */
  function listTests(button) {
    const data = button.closest(".text")?.querySelector("script.tests");
    /** @type {Tests} */
    const { names, lists } = JSON.parse(data?.textContent || "");
    const { count, shown } = lists[Number(button.getAttribute("data-tests"))];
    const texts = shown.map((index) => names[index]);
    if (count > shown.length) texts.push(`${count - shown.length} more; see everprof which`);
    const list = document.createElement("ul");
    list.className = "note tests";
    for (const text of texts) list.appendChild(document.createElement("li")).append(text);
    return list;
  }

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || !target.hasAttribute("data-tests")) return;
    const wasOpen = target.getAttribute("aria-expanded") === "true";
    target.setAttribute("aria-expanded", String(!wasOpen));
    if (wasOpen) target.parentElement?.nextElementSibling?.remove();
    else target.parentElement?.after(listTests(target));
  });

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "n" || event.key === "p") step(event.key === "n");
  });
})();
