"""Jobs: one XML file that says what to crawl, what to extract, where it goes and when."""
