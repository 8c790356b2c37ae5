"""Turns CSS selectors into paths.

pb:css($page, 'ul > li')    becomes a path from $page
"""

from pagebase.query.language.syntax import tree


def expand_css(module: tree.Module) -> tree.Module:
    # A name has no escapes, so text without these letters has no such call.
    if module.span and "css" not in module.span.text:
        return module
    from pagebase.query.language.library.css import rewrite_css

    return tree.transform(module, rewrite_css)
