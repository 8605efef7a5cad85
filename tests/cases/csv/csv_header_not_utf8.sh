# A header in another encoding is named as the cause.
build p <<<'ReadFromCsv("in.csv", {size: int}) | Log()'
printf 'gr\xf6\xdfe\n1\n' >in.csv
fails ./p
says in.csv 'not valid UTF-8' 'encoding='
