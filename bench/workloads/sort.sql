SET preserve_insertion_order = true;
COPY (SELECT id, customer, price FROM orders() ORDER BY price, customer) TO 'out/sorted.csv';
