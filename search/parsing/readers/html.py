"""Web pages, without the navigation around their content."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from search.parsing.decoding import decode
from search.parsing.draft import Draft
from search.parsing.markup import add_element

_NAVIGATION = (
    "nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=dialog], "
    ".navbar, .breadcrumb, .breadcrumbs, .skip-link, .headerlink, .cookie-banner, #cookie-banner, "
    "#nav, #navigation, :is(header:not(:has(h1)), footer):not(main *, article *, section *)"
)


def read(data: bytes, draft: Draft) -> None:
    page = LexborHTMLParser(decode(data))
    title = page.css_first("head > title")
    for element in reversed(page.css(_NAVIGATION)):
        if element.tag not in ("html", "body"):
            element.decompose()
    if content := _content(page):
        add_element(content, draft)
    draft.title = draft.opening_heading() or (title.text() if title else "")


def _content(page: LexborHTMLParser) -> LexborNode | None:
    marked = page.css("main, [role=main]:not(main, main *)")
    return marked[0] if len(marked) == 1 and marked[0].text(strip=True) else page.body
