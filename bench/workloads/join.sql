COPY (
  SELECT segment, sum(quantity)
  FROM orders() JOIN read_csv('data/customers.csv', auto_detect = false, header = true,
    columns = {customer: 'VARCHAR', segment: 'VARCHAR'}) USING (customer)
  GROUP BY segment
) TO 'out/segments.csv';
