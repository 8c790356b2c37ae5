<job name="weather" database="weather.pb">
  <description>Hourly readings of two stations</description>
  <source>
    <start>${SITE:-http://localhost:8000}/weather/site/harbour.html</start>
    <start>${SITE:-http://localhost:8000}/weather/site/summit.html</start>
    <field name="station" path="//h1"/>
    <field name="temperature" type="number" description="In degrees Celsius"
           path="//th[. = 'Temperature']/following-sibling::td"/>
    <field name="feels_like" type="number" path="//th[. = 'Feels like']/following-sibling::td"/>
    <field name="humidity" type="integer" path="//th[. = 'Humidity']/following-sibling::td"/>
  </source>
  <key>station</key>
  <export to="readings.xml" append="true"/>
  <schedule every="1 hour"/>
</job>
