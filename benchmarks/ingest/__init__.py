"""Crawling beside Scrapy, crawling again, and splitting a huge XML file."""
