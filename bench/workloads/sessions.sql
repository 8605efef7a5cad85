COPY (
  WITH marked AS (
    SELECT customer, placed,
      coalesce(placed >= lag(placed) OVER history + INTERVAL 3 DAYS, true) AS opens,
      row_number() OVER history AS place, count(*) OVER (PARTITION BY customer) AS total
    FROM orders() WINDOW history AS (PARTITION BY customer ORDER BY placed))
  SELECT customer, placed, lead(place, 1, total + 1) OVER (PARTITION BY customer ORDER BY place) - place
  FROM marked WHERE opens
) TO 'out/sessions.csv';
