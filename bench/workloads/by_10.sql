COPY (SELECT id, customer, region, price FROM orders())
TO 'out/regions' (FORMAT csv, PARTITION_BY region, WRITE_PARTITION_COLUMNS);
