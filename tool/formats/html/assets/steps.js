// Steps from one place that is not covered to the next, and says when there is none left.

/* global firstLineInView, isInView, isTyping */

(() => {
  /** Which end has just been reached: 1, -1 or 0. A further step goes round. */
  let reachedEnd = 0;

  /** @param {number} direction */
  function step(direction) {
    const target = document.querySelector(".text :target");
    const from = target && isInView(target) ? target : window.scrollY && firstLineInView();
    const sections = [...document.querySelectorAll(".source")];
    const section = (from && from.closest(".source")) || sections.find(isInView) || sections[0];
    const stops = [...section.querySelectorAll("[data-stop]")];
    if (direction < 0) stops.reverse();
    const side =
      direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const next =
      from && reachedEnd !== direction
        ? stops.find((it) => from.compareDocumentPosition(it) & side)
        : stops[0];

    reachedEnd = next ? 0 : direction;
    const [way, end, key] = direction > 0 ? ["below", "top", "n"] : ["above", "bottom", "p"];
    const number = next && (direction > 0 ? stops : stops.reverse()).indexOf(next) + 1;
    const status = /** @type {Element} */ (section.querySelector(".status"));
    if (next) status.textContent = `${number} of ${stops.length}`;
    else if (!stops.length) status.textContent = "Nothing here is uncovered.";
    else status.textContent = `Nothing is left ${way}; ${key} again goes to the ${end}.`;
    if (next) location.replace(`#${next.id}`);
    next?.scrollIntoView();
  }

  for (const button of document.querySelectorAll("[data-step]"))
    button.addEventListener("click", () => step(Number(button.getAttribute("data-step"))));
  document.addEventListener("keydown", (event) => {
    if (!isTyping(event) && (event.key === "n" || event.key === "p"))
      step(event.key === "n" ? 1 : -1);
  });
})();
