<job name="prices" database="prices.pb">
  <description>What three shops charge</description>
  <source name="north">
    <start>${SITE:-http://localhost:8000}/prices/site/north.html</start>
    <record path="//li[@class = 'product']"/>
    <field name="product" path="h2"/>
    <field name="north" path="p[@class = 'price']/text()[last()]" type="number"/>
  </source>
  <source name="south">
    <start>${SITE:-http://localhost:8000}/prices/site/south.html</start>
    <record path="//tr[td]"/>
    <field name="product" path="td[1]"/>
    <field name="south" path="td[2]" type="number"/>
  </source>
  <source name="east">
    <start>${SITE:-http://localhost:8000}/prices/site/east.html</start>
    <record path="pb:state(.)/products"/>
    <field name="product" path="title"/>
    <field name="east" path="xs:decimal(pence) div 100" type="number"/>
  </source>
  <key>product</key>
  <match on="product" merge="true"/>
  <check>every $price in (?north, ?south, ?east) satisfies $price > 0</check>
  <export to="prices.xlsx"/>
  <notify to="${NOTIFY_URL}"/>
  <schedule every="6 h"/>
</job>
