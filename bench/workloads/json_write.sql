COPY (
  FROM read_ndjson('data/events.jsonl', columns = {
    id: 'BIGINT', kind: 'VARCHAR', "user": 'STRUCT(id BIGINT, country VARCHAR)',
    url: 'VARCHAR', tags: 'VARCHAR[]', amount: 'DOUBLE'})
  WHERE kind = 'buy'
) TO 'out/bought.jsonl' (FORMAT json);
