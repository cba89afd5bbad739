"""Measures a page in the browser."""

_OUT_OF_SIGHT = """() => [...document.querySelectorAll(
  "main :is(td, td *, li, li *, figcaption *, svg text, .value, .value *, .callout p), dialog[open] p"
)].filter((node) => {
  const box = node.getBoundingClientRect();
  const shut = node.closest("details:not([open]), [hidden]");
  const clipped = node instanceof HTMLElement && node.clientWidth && node.scrollWidth > node.clientWidth + 1;
  return node.textContent.trim() && !shut && (!box.width || box.left < 0 || box.right > innerWidth || clipped);
}).map((node) => node.textContent)"""


def out_of_sight(page):
    """The text of each result that is not drawn, is clipped, or lies beyond the window's edge."""
    return page.evaluate(_OUT_OF_SIGHT)
