# UTF-16 with no BOM is also valid UTF-8, but it is refused rather than read as text full of NULs.

build p <<'BEAM'
option encoding: string = "UTF-8"
ReadFromCsv("in.csv", {name: string}, encoding=encoding) | Log()
BEAM
printf 'name\nAda' | iconv -t UTF-16LE >in.csv
fails ./p
says 'encoding="UTF-16LE"'
exits 0 ./p --encoding UTF-16LE
holds stdout '{name: "Ada"}\n'
