COPY (SELECT date_trunc('hour', placed), product, sum(quantity) FROM orders() GROUP BY ALL) TO 'out/hourly.csv';
