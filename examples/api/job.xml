<job name="teas" database="teas.pb">
  <source>
    <start>${SITE:-http://localhost:8000}/api/site/teas-1.json</start>
    <follow>/json[page != pages] ! concat('teas-', page + 1, '.json')</follow>
    <record path="/json/items"/>
    <field name="sku" path="sku"/>
    <field name="name" path="name"/>
    <field name="price" type="number" path="offer/price"/>
    <field name="tags" repeated="true" path="tags"/>
  </source>
  <key>sku</key>
  <export to="teas.jsonl"/>
</job>
