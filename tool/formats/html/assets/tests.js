// Lists the tests that ran a line.

/* global element */

(() => {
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
    return element("ul", { class: "note tests" }, ...texts.map((it) => element("li", {}, it)));
  }

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || !target.hasAttribute("data-tests")) return;
    const wasOpen = target.getAttribute("aria-expanded") === "true";
    target.setAttribute("aria-expanded", String(!wasOpen));
    if (wasOpen) target.parentElement?.nextElementSibling?.remove();
    else target.parentElement?.after(listTests(target));
  });
})();
