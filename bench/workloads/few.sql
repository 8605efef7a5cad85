COPY (SELECT product, min(price), avg(price), max(price) FROM orders() GROUP BY product) TO 'out/prices.csv';
