COPY (
  SELECT request.* FROM (
    SELECT regexp_extract(line, '^(\S+) \S+ \S+ \[[^\]]+\] "(\S+) (\S+) [^"]*" (\d{3})',
      ['client', 'method', 'path', 'status']) AS request
    FROM lines('data/access.log'))
) TO 'out/requests.csv';
