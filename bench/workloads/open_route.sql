COPY (
  SELECT *, CASE WHEN quantity >= 10 THEN 0 ELSE 1 END AS size
  FROM orders(price := 'VARCHAR', placed := 'VARCHAR') WHERE status <> 'cancelled'
) TO 'out/orders' (FORMAT csv, PARTITION_BY size);
