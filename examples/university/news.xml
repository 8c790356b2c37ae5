<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Example University news</title>
    <item>
      <title>Compiler proofs published</title>
      <link>https://university.example/projects/compilers.html</link>
      <pubDate>Tue, 12 Nov 2024 14:30:00 GMT</pubDate>
    </item>
    <item>
      <title><![CDATA[Robots & weeds: first field trial]]></title>
      <link>https://university.example/projects/robots.html</link>
      <pubDate>Mon, 03 Feb 2025 09:00:00 GMT</pubDate>
    </item>
  </channel>
</rss>
