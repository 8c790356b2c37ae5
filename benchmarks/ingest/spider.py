"""The same crawl in Scrapy, which only saves the bytes: STYLE CONCURRENCY OUTPUT URL...

`rules` is a CrawlSpider with a LinkExtractor, as Scrapy's manual has it. `tuned` picks links by
XPath and drops repeats itself, before it pays for a Request.
"""

import sys
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Rules(CrawlSpider):  # type: ignore[misc]
    name = "rules"
    rules = (Rule(LinkExtractor(), callback="save", follow=True),)
    output: IO[bytes]

    def save(self, response: Any) -> None:
        self.output.write(response.body)


class Tuned(Spider):  # type: ignore[misc]
    name = "tuned"
    output: IO[bytes]

    async def start(self) -> AsyncIterator[Any]:
        self.seen = set(self.start_urls)
        for url in self.start_urls:
            yield Request(url)

    def parse(self, response: Any) -> Iterator[Any]:
        if isinstance(response, HtmlResponse):
            self.output.write(response.body)
            hrefs = response.selector.root.xpath("//a/@href", smart_strings=False)
            for url in map(response.urljoin, {href.partition("#")[0] for href in hrefs}):
                if url not in self.seen and url.startswith("http://127.0.0.1"):
                    self.seen.add(url)
                    yield Request(url)


def main(style: str, concurrency: str, output: str, *urls: str) -> None:
    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": int(concurrency),
            "CONCURRENT_REQUESTS_PER_DOMAIN": int(concurrency),
            "DOWNLOAD_DELAY": 0,
            "ROBOTSTXT_OBEY": True,
            "LOG_LEVEL": "ERROR",
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    with Path(output).open("wb") as file:
        spider = Rules if style == "rules" else Tuned
        hosts = [urlsplit(urls[0]).hostname]
        process.crawl(spider, start_urls=list(urls), allowed_domains=hosts, output=file)
        process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
