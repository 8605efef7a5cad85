CREATE VIEW dirty AS FROM orders(path := 'data/dirty_orders.csv', quantity := 'VARCHAR', placed := 'VARCHAR');
COPY (SELECT id, customer, try_cast(quantity AS BIGINT) * price AS total FROM dirty WHERE total IS NOT NULL)
TO 'out/totals.csv';
COPY (FROM dirty WHERE try_cast(quantity AS BIGINT) IS NULL) TO 'out/rejected.csv';
