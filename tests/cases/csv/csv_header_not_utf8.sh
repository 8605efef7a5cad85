# A header in another encoding, or one that is compressed, is named as the cause.
build p <<<'ReadFromCsv("in.csv", {size: int}) | Log()'
printf 'gr\xf6\xdfe\n1\n' >in.csv
fails ./p
says in.csv 'not valid UTF-8' 'encoding='
echo size | gzip >in.csv
fails ./p
says 'this is compressed' .gz
