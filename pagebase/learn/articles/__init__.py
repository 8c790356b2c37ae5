"""Title, date, author and body of the stored pages."""

from pagebase.extras import needs_extra
from pagebase.query.items import Atomic, Item
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store


def read_articles(store: Store, collection: str | None, snapshot: Snapshot) -> list[Item]:
    with needs_extra("articles", "extracting articles"):
        import trafilatura
    rows: list[Item] = []
    versions = snapshot.current(collection).tolist()
    for version, url in zip(versions, snapshot.urls(versions), strict=True):
        found = trafilatura.bare_extraction(
            snapshot.original(version),
            include_comments=False,
            with_metadata=True,
            date_extraction_params={"extensive_search": False, "original_date": True},
        )
        if found and found.text:
            date = Atomic("date", found.date) if found.date else None
            title, author, body = found.title, found.author, found.text
            rows.append({"url": url, "title": title, "date": date, "author": author, "body": body})
    return rows
