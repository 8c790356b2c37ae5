"""How pages mark their navigation, and whatever else surrounds their content.

The words are those of classes and ids. A learner adds only what its own task calls for.
"""

TAGS = frozenset(("nav", "footer", "aside"))
ROLES = frozenset(
    ("navigation", "banner", "contentinfo", "complementary", "menu", "menubar", "dialog")
)
WORDS = frozenset(("nav", "menu", "breadcrumb", "related", "recommend"))
WIDGET_WORDS = frozenset(("pagination", "pager", "dropdown", "trending", "modal", "cookie"))
LAYOUT_WORDS = frozenset(("footer", "sidebar"))
"""A wrapper of the content may have these too, as in `with-sidebar`."""
PROMOTION_WORDS = frozenset(("popular", "sponsor"))
ALL_WORDS = WORDS | WIDGET_WORDS | LAYOUT_WORDS | PROMOTION_WORDS
