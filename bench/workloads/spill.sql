SET memory_limit = '128MiB';
-- With its default read buffers DuckDB runs out of memory.
COPY (
  SELECT customer, product, sum(quantity)
  FROM read_csv('data/orders.csv', auto_detect = false, header = true, buffer_size = 2097152, columns = {
    id: 'BIGINT', customer: 'VARCHAR', region: 'VARCHAR', product: 'VARCHAR',
    quantity: 'BIGINT', price: 'DOUBLE', status: 'VARCHAR', placed: 'TIMESTAMP'})
  GROUP BY ALL
) TO 'out/bought.csv';
