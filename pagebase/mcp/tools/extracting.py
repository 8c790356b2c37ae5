"""The tools that get rows out of pages without a hand-written query."""

from typing import Annotated, Any, Literal

from pydantic import Field

from pagebase.database import BaseDatabase
from pagebase.mcp.answers import MOST_BYTES_OF_NOTES, shortened, with_rows
from pagebase.mcp.tools.base import (
    FROM_JSON,
    ONE_OR_MANY,
    Answer,
    AsOf,
    Collection,
    Limit,
    Offset,
    Progress,
    ReadingTool,
)

_MOST_SUGGESTIONS = 5
_MOST_REGIONS = 8


class Extract(ReadingTool):
    """Gives a row for each page that is about one product, recipe, job or event, on any site and
    with no examples. A product has name, price, currency, availability, sku, gtin, brand and image.
    For a page that lists several things, use `records`.

    To filter or sum the rows, or to save them as a view, query pb:extract('products')."""

    vocabulary: str = Field(description="products, recipes, jobs or events.")
    explain: bool = Field(False, description="Give a row for each value, with where it came from.")
    collection: Collection = None
    as_of: AsOf = None
    offset: Offset = 0
    limit: Limit = 20

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        keywords = self.model_dump(include={"vocabulary", "explain", "collection", "as_of"})
        return with_rows({}, database.extract(**keywords), self.offset, self.limit)


class Learn(ReadingTool):
    """Writes a query from examples: give the values that you want from one to three pages of a
    site, as `read_page` shows them. The query then reads the like from all pages of that kind.

    The answer has the `query`, which you can edit and run with the tool `query`, each field's
    share of filled rows and confidence, and the first rows. Check those, and add an example from
    `suggestions` if a field is wrong or missing."""

    examples: Annotated[list[dict[str, Any]], ONE_OR_MANY] = Field(
        min_length=1,
        description='Each has a page\'s "url" and a text for each field, as in {"url": "https://'
        'shop.test/1", "name": "Sencha", "price": "$4.50"}. A list of texts asks for all such '
        'values, and false says that the page has none. With "no_row": true, the page should '
        "give no row.",
    )
    is_list: bool = Field(
        False,
        alias="list",
        description="A row for each record of a list, and not for each page. Two examples for "
        "one page say the same.",
    )
    types: Annotated[dict[str, Literal["text", "number", "date"]], FROM_JSON] = Field(
        default_factory=dict, description="Fields that are to be numbers or dates, and not text."
    )
    collection: Collection = None
    offset: Offset = 0
    limit: Limit = 5

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        rule = database.learn(
            self.examples, collection=self.collection, list=self.is_list, types=self.types
        )
        notes = {
            "unlearned": rule.unlearned,
            "warnings": rule.warnings,
            "suggestions": [
                {"url": url, "reason": why} for url, why in rule.suggestions[:_MOST_SUGGESTIONS]
            ],
        }
        head = {
            "query": rule.query,
            "pages": rule.pages,
            "pages_with_rows": rule.matched,
            "fields": {
                name: {"filled": round(share, 2), "confidence": round(rule.confidence[name], 2)}
                for name, share in rule.coverage.items()
            },
            "key": list(rule.key),
            **{name: shortened(it, MOST_BYTES_OF_NOTES) for name, it in notes.items()},
        }
        rows = database.query(rule.query, collection=self.collection, stream=True)
        return with_rows(head, rows, self.offset, self.limit)


class Records(ReadingTool):
    """Writes a query for the main list of a page, such as search results or a catalogue, with no
    examples. It gives a row for each record, on that page and on those like it.

    The answer has the `query`, the first rows, the page's other lists as `regions`, and as
    `follow` the paths to its next page and to its records' own pages."""

    url: str = Field(description="A stored page that shows the list.")
    region: int | None = Field(None, description="Another list, by its number in `regions`.")
    collection: Collection = None
    offset: Offset = 0
    limit: Limit = 5

    def answer(self, database: BaseDatabase, progress: Progress) -> Answer:
        found = database.records(self.url, region=self.region, collection=self.collection)
        regions = [
            {"number": it.number, "records": it.count, "sample": it.sample}
            for it in found.regions[:_MOST_REGIONS]
        ]
        head = {
            "query": found.query,
            "region": found.region.number,
            "regions": shortened(regions, MOST_BYTES_OF_NOTES),
            "follow": found.follow,
        }
        rows = database.query(found.query, collection=self.collection, stream=True)
        return with_rows(head, rows, self.offset, self.limit)
