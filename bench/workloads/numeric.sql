COPY (
  SELECT n % 4 AS part, sum(n) AS total
  FROM (SELECT range * 7 + 3 AS n FROM range(400000000)) WHERE n % 3 <> 0 GROUP BY part
) TO 'out/sums' (FORMAT csv, PARTITION_BY part);
