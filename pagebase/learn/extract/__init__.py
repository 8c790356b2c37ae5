"""A row for each page that is about one thing of a vocabulary, with no examples.

Each version is read once, on its own: `page` gathers candidates from `declared`, `shown`, `markup`,
`addresses`, `prices` and `lists`, and `subject` tells whether the page is about one thing. That
`evidence` is kept. `site` then chooses among the candidates on every call, so the rows depend on
nothing but the pages that the call sees. Every tuned number is in `weights`.
"""
