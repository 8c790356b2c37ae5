"""Learning rules. Nothing here changes the database."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from pagebase.errors import UsageError
from pagebase.learn.fields import Mark
from pagebase.learn.records import Region
from pagebase.urls import normalise
from pagebase.web.api import Body
from pagebase.web.api.pages import Version
from pagebase.web.api.results import Table, as_table, run_to_file
from pagebase.web.tasks import marking, pages
from pagebase.web.workbench import Reader

router = APIRouter(tags=["learning"])


class Value(Body):
    text: str
    path: str | None = Field(None, description="Such as /html[1]/body[1]/h1[1]: which is meant.")

    def for_learner(self) -> object:
        return Mark(self.text, self.path) if self.path else self.text


class Example(Body):
    url: str
    fields: dict[str, Value | list[Value]] = Field(
        description="A list, of the first two values or more, makes a field with several values."
    )

    def for_learner(self) -> dict[str, object]:
        if any(name.strip().casefold() == "url" for name in self.fields):
            raise UsageError("the column url holds each row's page; name the field link instead")
        values = {
            name: [each.for_learner() for each in value]
            if isinstance(value, list)
            else value.for_learner()
            for name, value in self.fields.items()
        }
        # The library would take anything but a URL for a file's name.
        return {"url": normalise(self.url), **values}


class Lesson(Body):
    examples: list[Example]
    collection: str | None = None
    is_list: bool = Field(False, description="A row for each record, and not for each page.")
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


@router.post("/learn")
async def learn(caller: Reader, lesson: Lesson) -> Learned:
    """Learns a rule from examples, and runs it on the whole collection."""
    examples = [example.for_learner() for example in lesson.examples]
    rule, places, answer = await run_to_file(
        caller, marking.learn, examples, lesson.collection, lesson.is_list, lesson.locate_on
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
