# Lines, headers, globs in name order, and exactly the file named.

build p <<'BEAM'
option input: list[string]
ReadFromText(input, skip_header_lines=1) | Map(line => f"<{line}>") | WriteToText("made/here/all.txt", header="lines")
BEAM
mkdir in
printf 'title\np\r\nq\r\nr' >in/b.txt
printf 'title\n one \n\ntwo\n' >in/a.txt
: >in/c.txt
printf 'title\nother\n' >in/d.log
printf 'title\nliteral\n' >'in/[d].log'

./p --input 'in/*.txt'
holds made/here/all.txt 'lines\n< one >\n<>\n<two>\n<p>\n<q>\n<r>\n'
./p --input in/b.txt --input in/d.log
holds made/here/all.txt 'lines\n<p>\n<q>\n<r>\n<other>\n'
./p --input 'in/[d].log'
holds made/here/all.txt 'lines\n<literal>\n'
./p --input in/c.txt
holds made/here/all.txt 'lines\n'
equal "$(ls -A made/here)" all.txt

exits 1 ./p --input 'in/*.none'
