/* The inputs as DuckDB reads them. Declared types spare it from sniffing. */
SET preserve_insertion_order = false;

CREATE MACRO orders(path := 'data/orders.csv', quantity := 'BIGINT', price := 'DOUBLE', placed := 'TIMESTAMP') AS TABLE
FROM read_csv(path, auto_detect = false, header = true, columns = {
  id: 'BIGINT', customer: 'VARCHAR', region: 'VARCHAR', product: 'VARCHAR',
  quantity: quantity, price: price, status: 'VARCHAR', placed: placed});

CREATE MACRO lines(path) AS TABLE
FROM read_csv(path, auto_detect = false, header = false, delim = e'\x01', quote = '', escape = '',
  columns = {line: 'VARCHAR'});
