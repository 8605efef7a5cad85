COPY (SELECT product, sum(quantity) FROM orders(path := 'data/orders.csv.gz') GROUP BY product) TO 'out/sold.csv';
