<job name="news" database="news.pb">
  <source new-only="true">
    <start>${SITE:-http://localhost:8000}/news/site/index.html</start>
    <follow>//main//h2/a</follow>
    <keep>//article</keep>
    <articles/>
  </source>
  <key>url</key>
  <export to="news.jsonl"/>
  <export to="news.html"/>
  <schedule cron="30 6,18 * * *" timezone="Europe/Oslo"/>
</job>
