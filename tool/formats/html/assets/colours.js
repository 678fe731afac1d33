// Colours the keywords, numbers and directives of a chunk as it comes into view. Comments and
// literals are marked already.

/* global element */

(() => {
  /** Those of C, C++ and CUDA, and then what Rust adds. */
  const KEYWORDS = `alignas alignof asm auto bool break case catch char class co_await co_return
    co_yield concept const const_cast consteval constexpr constinit continue decltype default
    delete do double dynamic_cast else enum explicit extern false final float for friend goto if
    inline int long mutable namespace new noexcept nullptr operator override private protected
    public register reinterpret_cast requires restrict return short signed sizeof static
    static_assert static_cast struct switch template this thread_local throw true try typedef
    typename union unsigned using virtual void volatile while __device__ __global__ __host__`;
  const RUST = "as async await dyn fn impl in let loop match mod move mut pub trait unsafe use";

  /** @param {string} words */
  const patternFor = (words) =>
    new RegExp(`(^\\s*#\\s*\\w+|\\b(?:${words.split(/\s+/).join("|")})\\b)|\\b\\d[\\w.']*`, "g");
  const patterns = [patternFor(KEYWORDS), patternFor(`${KEYWORDS} ${RUST}`)];

  /**
   * @param {Text} node
   * @param {RegExp} pattern
   */
  function colourText(node, pattern) {
    const parts = document.createDocumentFragment();
    let done = 0;
    for (const { 0: token, 1: keyword, index = 0 } of node.data.matchAll(pattern)) {
      const attributes = { class: keyword ? "keyword" : "number" };
      parts.append(node.data.slice(done, index), element("span", attributes, token));
      done = index + token.length;
    }
    if (done) node.replaceWith(parts, node.data.slice(done));
  }

  /** @param {Element} chunk */
  function colour(chunk) {
    const heading = chunk.closest(".source")?.querySelector(".path");
    const name = (heading || chunk.parentElement?.previousElementSibling)?.textContent || "";
    const pattern = patterns[Number(/\.rs\b/.test(name))];
    for (const part of chunk.querySelectorAll("p > code, p mark"))
      for (const node of [...part.childNodes]) if (node instanceof Text) colourText(node, pattern);
  }

  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((it) => it.isIntersecting)) {
        observer.unobserve(target);
        colour(target);
      }
    },
    { rootMargin: "100%" },
  );
  for (const chunk of document.querySelectorAll(".chunk")) observer.observe(chunk);
})();
