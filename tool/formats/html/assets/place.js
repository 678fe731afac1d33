// Keeps the reader's line in view through a reload and Back. The browser cannot, since it
// only guesses the height of the chunks that it has not laid out.

/* exported firstLineInView, isInView */

/** @param {Element} it */
function isInView(it) {
  const box = it.getBoundingClientRect();
  return box.bottom > 0 && box.top < window.innerHeight;
}

/** @returns {Element | undefined} */
function firstLineInView() {
  const chunks = [...document.querySelectorAll(".chunk")].filter(isInView);
  return chunks.flatMap((it) => [...it.children]).find((it) => it.id && isInView(it));
}

(() => {
  /** Chunks get their true heights over a few frames. */
  const SETTLING_FRAMES = 10;
    let framesLeft = 0;
  let nextFrame = 0;


  function remember() {
    if (framesLeft) return;
    const line = window.scrollY ? firstLineInView() : undefined;
    const place = { line: line?.id, top: line?.getBoundingClientRect().top, y: window.scrollY };
    history.replaceState({ place }, "");
  }

    function restore() {
    cancelAnimationFrame(nextFrame);
    framesLeft = 0;

    /** @type {{line?: string, top: number, y: number} | undefined} */
    const place = history.state?.place;
    const line = document.getElementById(place ? place.line || "" : location.hash.slice(1));
    if (place && !line) window.scrollTo(0, place.y);
    if (!line) return;
    framesLeft = SETTLING_FRAMES;
    const settle = () => {
      if (!framesLeft) return;
      if (place) window.scrollBy(0, line.getBoundingClientRect().top - place.top);
      else line.scrollIntoView();
      if (--framesLeft) nextFrame = requestAnimationFrame(settle);
    };
    settle();
  }

  let timer = 0;
  history.scrollRestoration = "manual";
  window.addEventListener("pageshow", restore);
  window.addEventListener("popstate", restore);
  window.addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(remember, 200);
  });
  for (const name of ["wheel", "touchstart", "keydown", "mousedown"])
    window.addEventListener(name, () => (framesLeft = 0), { capture: true, passive: true });
  for (const name of ["click", "beforeunload"])
    window.addEventListener(name, remember, { capture: true });
})();
