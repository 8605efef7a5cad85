COPY (
  SELECT request.method, request.status, count(*) FROM (
    SELECT regexp_extract(line, '^(\S+) \S+ \S+ \[[^\]]+\] "(\S+) [^"]*" (\d{3})',
      ['client', 'method', 'status']) AS request
    FROM lines('data/access.log'))
  GROUP BY ALL
) TO 'out/counts.csv';
