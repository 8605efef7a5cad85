COPY (SELECT customer, sum(price) FROM orders() GROUP BY customer) TO 'out/spent.csv';
