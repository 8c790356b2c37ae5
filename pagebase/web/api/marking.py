"""Learning rules. Nothing here changes the database."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from pagebase.errors import UsageError
from pagebase.learn.fields import Mark
from pagebase.learn.records import Region
from pagebase.urls import normalise
from pagebase.web.api import Body
from pagebase.web.api.pages import Version
from pagebase.web.api.results import Table, as_table, run_to_file
from pagebase.web.tasks import kinds, marking, pages
from pagebase.web.workbench import Reader

router = APIRouter(tags=["learning"])


class Value(Body):
    text: str
    path: str | None = Field(None, description="Such as /html[1]/body[1]/h1[1]: which is meant.")
    reads: str | None = Field(None, description="With a path: text, image, link or @attribute.")

    def for_learner(self) -> object:
        return Mark(self.text, self.path, self.reads) if self.path else self.text


class Example(Body):
    url: str
    fields: dict[str, Value | list[Value] | Literal[False]] = Field(
        description="A list, of the first two values or more, makes a field with several values. "
        "False says that it has none."
    )
    no_row: bool = Field(False, description="This page, or the record with these values, is none.")

    def for_learner(self) -> dict[str, object]:
        if any(name.strip().casefold() == "url" for name in self.fields):
            raise UsageError("the column url holds each row's page; name the field link instead")
        values = {
            name: [each.for_learner() for each in value]
            if isinstance(value, list)
            else value and value.for_learner()
            for name, value in self.fields.items()
        }
        # The library would take anything but a URL for a file's name.
        return {"url": normalise(self.url), "no_row": self.no_row, **values}


class Lesson(Body):
    examples: list[Example]
    collection: str | None = None
    is_list: bool = Field(False, description="A row for each record, and not for each page.")
    typed: bool = Field(False, description="Infer which columns are numbers or dates.")
    types: dict[str, str] = Field({}, description="For some fields: text, number or date.")
    locate_on: str | None = Field(None, description="The URL of the page to give `places` for.")


class Learned(BaseModel):
    rule: marking.Rule
    places: list[marking.Place]
    preview: Table


class OnPage(Body):
    url: str
    collection: str | None = None


class Locating(OnPage):
    locator: str


class Finding(OnPage):
    region: int | None = Field(None, description="By default, the main list.")


class Found(BaseModel):
    query: str
    region: int = Field(description="The number of the one that the query reads.")
    regions: list[Region]
    preview: Table


class Text(BaseModel):
    text: str


@router.get("/pages/{version}/text")
async def get_text(caller: Reader, version: Version, path: str) -> Text:
    """`pb:text` of the element at a positional path."""
    return Text(text=await caller.run(pages.text_at, version, path))


@router.get("/pages/{version}/values")
async def get_values(caller: Reader, version: Version, path: str) -> dict[str, str]:
    """What a mark may read at a positional path, the likeliest first: text, image, link, @name."""
    return await caller.run(marking.values_at, version, path)


@router.get("/kinds")
async def list_kinds(caller: Reader, collection: str | None = None) -> kinds.Kinds:
    """The largest kinds of page that `describe` finds, each with the query for its table."""
    return await caller.run(kinds.describe, collection)


@router.post("/learn")
async def learn(caller: Reader, lesson: Lesson) -> Learned:
    """Learns a rule from examples, and runs it on the whole collection."""
    examples = [example.for_learner() for example in lesson.examples]
    options = {"list": lesson.is_list, "typed": lesson.typed, "types": lesson.types}
    rule, places, answer = await run_to_file(
        caller, marking.learn, examples, lesson.collection, options, lesson.locate_on
    )
    return Learned(rule=rule, places=places, preview=as_table(caller, answer))


@router.post("/locate")
async def locate(caller: Reader, asked: Locating) -> list[marking.Place]:
    """The elements that a learned rule reads on a page."""
    return await caller.run(marking.locate, asked.locator, asked.url, asked.collection)


@router.post("/records")
async def find_records(caller: Reader, asked: Finding) -> Found:
    """Finds a page's lists without examples, and runs the query for one of them."""
    query, region, regions, answer = await run_to_file(
        caller, marking.records, normalise(asked.url), asked.region, asked.collection
    )
    return Found(query=query, region=region, regions=regions, preview=as_table(caller, answer))
