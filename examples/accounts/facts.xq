(: A table of accounts as an XBRL instance: a context for each column, a fact for each amount. :)
declare namespace xbrli = "http://www.xbrl.org/2003/instance";
declare namespace link = "http://www.xbrl.org/2003/linkbase";
declare namespace xlink = "http://www.w3.org/1999/xlink";
declare namespace accounts = "https://accounts.example/2024";

declare variable $concepts := map {
  "Cash": "Cash",
  "Inventories": "Inventories",
  "Retained earnings": "RetainedEarnings"
};

(: Accounts put a negative amount in parentheses, and this table counts in thousands. :)
declare function local:euros($cell as element()) as xs:decimal? {
  pb:number(translate($cell, "()", "-"), "en") * 1000
};

for $page in collection()[.//table[@id = "balance"]]
let $rows := pb:table($page//table[@id = "balance"])
return
  <xbrli:xbrl xmlns:accounts="https://accounts.example/2024"
              xmlns:iso4217="http://www.xbrl.org/2003/iso4217">
    <link:schemaRef xlink:type="simple" xlink:href="https://accounts.example/2024/accounts.xsd"/>
    {
      for $day in tail($rows[1]/cell) ! pb:date(@name)
      return
        <xbrli:context id="at-{$day}">
          <xbrli:entity>
            <xbrli:identifier scheme="https://register.example/">{
              pb:text($page//*[@id = "company"])
            }</xbrli:identifier>
          </xbrli:entity>
          <xbrli:period><xbrli:instant>{$day}</xbrli:instant></xbrli:period>
        </xbrli:context>
    }
    <xbrli:unit id="EUR"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit>
    {
      for $row in $rows, $cell in tail($row/cell), $amount in local:euros($cell)
      return element { "accounts:" || $concepts($row/cell[1]) } {
        attribute contextRef { "at-" || pb:date($cell/@name) },
        attribute unitRef { "EUR" },
        attribute decimals { -3 },
        $amount
      }
    }
  </xbrli:xbrl>
