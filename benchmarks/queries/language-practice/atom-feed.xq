(: PostgreSQL's release notes as an Atom feed. :)
declare namespace atom = 'http://www.w3.org/2005/Atom';
declare namespace dc = 'http://purl.org/dc/elements/1.1/';
<atom:feed>{
  for $release in collection('pages')//div[@class = 'sect1'][starts-with(@id, 'RELEASE-')]
  return <atom:entry xml:lang="en">
    <atom:title>{normalize-space(($release//h2)[1])}</atom:title>
    <dc:identifier>{lower-case($release/@id)}</dc:identifier>
    <atom:summary>{count($release//li)} changes</atom:summary>
  </atom:entry>
}</atom:feed>
