"""The index that `static/search.js` searches."""

import json
from collections.abc import Iterator
from typing import NotRequired, TypedDict

from blueprint.entries import Chapter
from blueprint.listing import Listings


class Item(TypedDict):
    """Something to find. A match in `names` or `title` ranks above one in `text`."""

    kind: str
    url: str
    title: str
    #: What stands beside the title, such as an id or a module.
    note: str
    names: list[str]
    #: The text of which an excerpt is shown, and further words that find it.
    text: str
    words: NotRequired[str]


def _of_chapter(chapter: Chapter, listings: Listings) -> Iterator[Item]:
    yield Item(
        kind="entry",
        url=f"{chapter.label}.html",
        title=chapter.title,
        note=f"Chapter {chapter.number}",
        names=[f"Chapter {chapter.number}"],
        text=chapter.words,
    )
    for entry in chapter.entries:
        places = filter(None, (listings.place(d["name"]) for d in entry.declarations))
        notes = [entry.heading, entry.label if entry.result else "", chapter.title]
        notes += [f"{entry.paper} of the paper" if entry.paper else ""]
        notes += [entry.mark if entry.status in ("planned", "unproved") else ""]
        yield Item(
            kind="entry",
            url=entry.url,
            title=entry.title,
            note=" · ".join(filter(None, notes)),
            names=[entry.label, entry.heading, entry.paper, *entry.names],
            text=" ".join(place["doc"] for place in places).strip(),
            words=entry.words,
        )


def index(chapters: list[Chapter], listings: Listings) -> str:
    """A script that defines `INDEX`. Unlike JSON, a script also loads without a server."""
    items = [item for chapter in chapters for item in _of_chapter(chapter, listings)]
    items += [
        Item(
            kind="declaration",
            url=listings.url(name),
            title=name,
            note=place["module"],
            names=[name.rpartition(".")[2]],
            text=place["doc"].strip(),
        )
        for name, place in sorted(listings.places.items())
        if place["public"]
    ]
    items += [
        Item(
            kind="module",
            url=f"source-{module}.html",
            title=module,
            note=listings.title(module),
            names=[listings.title(module)],
            text="",
        )
        for module in listings.library.modules
    ]
    return f"const INDEX = {json.dumps(items, ensure_ascii=False, separators=(',', ':'))};\n"
