-- For DuckDB: the pages that the most other pages link to, from the rows of link-graph.xq.
SELECT target, count(*) AS pages
FROM 'links.parquet'
GROUP BY target
ORDER BY pages DESC, target
LIMIT 3;
