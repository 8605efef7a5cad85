COPY (
  SELECT id, customer, quantity * price AS total,
    CASE WHEN total >= 5000 THEN 0 WHEN total >= 1000 THEN 1 ELSE 2 END AS size
  FROM orders() WHERE status <> 'cancelled'
) TO 'out/orders' (FORMAT csv, PARTITION_BY size);
