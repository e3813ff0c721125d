"""Links from a page of the site to the files around it."""

import posixpath
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

CODE = r"(?P<ticks>`+)[\s\S]*?(?P=ticks)"  # in which brackets are no link
LINK = re.compile(rf"{CODE}|(?P<is_picture>!?)\[(?P<words>[^\[\]]*)\]\((?!\w+:|#)(?P<path>[^)#\s]+)[^)]*\)")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def pictures_in(page: str, text: str) -> Iterator[str]:
    """Their paths from the course's folder, which none of them leaves."""
    for link in LINK.finditer(text):
        if link["is_picture"] and (path := _target(page, link)).lower().endswith(PICTURES):
            yield from [] if path.startswith(("/", "../")) else [path]


def without_dead_links(page: str, text: str, files: Collection[str]) -> str:
    """A link to a file that the site lacks becomes its words."""

    def kept(link: re.Match[str]) -> str:
        is_to_a_file = link["path"] and PurePosixPath(link["path"]).suffix
        return link["words"] if is_to_a_file and _target(page, link) not in files else link[0]

    return LINK.sub(kept, text)


def _target(page: str, link: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), link["path"]))
