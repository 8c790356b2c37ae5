<job name="documents" database="documents.pb">
  <source>
    <start>${SITE:-http://localhost:8000}/documents/site/index.html</start>
    <follow>//nav/a</follow>
    <download>//a[ends-with(@href, '.pdf')]</download>
  </source>
  <view file="documents.xq"/>
  <key>url</key>
  <export to="documents.csv"/>
  <schedule every="1 day"/>
</job>
