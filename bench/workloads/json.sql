COPY (
  SELECT "user".country, sum(amount)
  FROM read_ndjson('data/events.jsonl',
    columns = {kind: 'VARCHAR', "user": 'STRUCT(country VARCHAR)', amount: 'DOUBLE'})
  WHERE kind = 'buy' GROUP BY ALL
) TO 'out/sales.csv';
