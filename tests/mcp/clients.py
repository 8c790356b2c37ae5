"""The SDK's own client, on a real `pagebase mcp` process, for tests that are not async."""

import json
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from pagebase.mcp.answers import MOST_BYTES
from tests.manual import ROOT

ENDLESS = "declare function local:on($n) { if ($n < 0) then 0 else local:on($n + 1) }; local:on(0)"


def command(*arguments):
    return [sys.executable, "-m", "pagebase", "mcp", *map(str, arguments)]


class Assistant:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def blocks(self, tool, /, *, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        texts = [block.text for block in result.content]
        assert result.is_error == fails, texts
        assert sum(len(text.encode()) for text in texts) <= MOST_BYTES
        return texts

    def ask(self, tool, /, **arguments):
        [text] = self.blocks(tool, **arguments)
        return json.loads(text)

    def error(self, tool, /, **arguments):
        return self.ask(tool, fails=True, **arguments)

    def text(self, tool, /, **arguments):
        """All the pieces of a long answer."""
        pieces, following = [], {}
        while following is not None:
            place, piece = self.blocks(tool, **arguments | following)
            pieces.append(piece)
            following = json.loads(place)["next"]
        return "".join(pieces)

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}


@contextmanager
def connected(*arguments, **environment):
    program, *words = command(*arguments)
    server = StdioServerParameters(command=program, args=words, cwd=ROOT, env=environment)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Assistant(portal, client)
