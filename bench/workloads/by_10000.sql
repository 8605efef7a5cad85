-- Unsorted, DuckDB keeps closing files and makes many for each key.
COPY (SELECT id, customer, price, id % 10000 AS shard FROM orders() ORDER BY shard)
TO 'out/shards' (FORMAT csv, PARTITION_BY shard);
