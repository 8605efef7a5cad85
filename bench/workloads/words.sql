COPY (
  SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM lines('data/text.txt'))
  WHERE word <> '' GROUP BY word
) TO 'out/counts.csv';
