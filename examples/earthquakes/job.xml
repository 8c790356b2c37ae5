<job name="earthquakes" database="earthquakes.pb">
  <source>
    <start>${SITE:-http://localhost:8000}/earthquakes/site/index.html</start>
    <follow>//a[. = 'Older']</follow>
    <record path="//table[@id = 'events']//tr[td]"/>
    <field name="event" path="td[1]"/>
    <field name="time" path="td[2]" type="dateTime"/>
    <field name="magnitude" path="td[3]" type="number"/>
    <field name="depth_km" path="td[4]" type="integer"/>
    <field name="region" path="td[5]"/>
    <field name="details" path="td[1]/a" type="link"/>
  </source>
  <key>event</key>
  <export to="${QUAKES_URL:-sqlite:///earthquakes.db}" table="events"/>
</job>
