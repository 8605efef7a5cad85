# One table in the forms that spreadsheets, exports and editors give it. All read alike.

build p <<'BEAM'
type Order = {order_id: int, customer: string, price: float, paid: bool, placed: timestamp}
option input: string
ReadFromCsv(input, Order) | Map(o => f"{o.order_id}/{o.customer}/{o.price}/{o.paid}/{o.placed}") | Log()
BEAM
python3 - <<'PY'
import os, subprocess
from pathlib import Path
head = ["order_id", "customer", "price", "paid", "placed"]
rows = [["1", "Zoë O'Hara", "19.99", "true", "2024-01-31"], ["20", "王芳", "1250.5", "false", "2024-07-04"]]
want = "1/Zoë O'Hara/19.99/true/2024-01-31T00:00:00Z\n20/王芳/1250.5/false/2024-07-04T00:00:00Z\n".encode()

def table(lines=[head, *rows], separator=",", end="\n"):
    return "".join(separator.join(cells) + end for cells in lines)

def change(f):
    return table([head, *(f(*row) for row in rows)])

forms = {
    "plain": table(),
    "CRLF": table(end="\r\n"),
    "CR": table(end="\r"),
    "mixed line ends": table().replace("\n", "\r\n", 2),
    "no last line end": table()[:-1],
    "BOM": "\ufeff" + table(end="\r\n"),
    "blank lines": table(end="\n\n") + "\n\n",
    "semicolons": table(separator=";"),
    "tabs": table(separator="\t"),
    "bars": table(separator="|"),
    "spaces": table(separator=" , "),
    "all quoted": "\ufeff" + table([[f'"{cell}"' for cell in cells] for cells in [head, *rows]]),
    "titled columns": table([["Order ID", "CUSTOMER", "Price ($)", "Paid?", "Placed"], *rows]),
    "reversed columns": table([cells[::-1] for cells in [head, *rows]]),
    "another column": table([["note", *head], *(['"a, b"', *row] for row in rows)]),
    "empty last column": table(end=",\n"),
    "title above": "Orders, 2024\nExported by: accounts\n\n" + table(),
    "separator line": "sep=;\r\n" + table(separator=";", end="\r\n"),
    "header on line 50": "note\n" * 49 + table(),
    "repeated header": table([head, rows[0], head, rows[1]]),
    "12.0 and exponents": change(lambda n, c, p, b, t: [n + ".0", c, f"{float(p):E}", b, t]),
    "capitals and times": change(lambda n, c, p, b, t: [n, c, p, b.upper(), t + " 00:00:00"]),
    "offsets": change(lambda n, c, p, b, t: [n, c, p, b, t + "T05:30:00+05:30"]),
    "copy [2] of (orders)": table(),
}
env = os.environ | {"TZ": "EST5EDT", "LC_ALL": "C"}
wrong = []
for name, text in forms.items():
    Path(name).mkdir()
    Path(name, "ORDERS.CSV").write_bytes(text.encode())
    ran = subprocess.run(["./p", "--input", f"{name}/ORDERS.CSV"], capture_output=True, env=env)
    if (ran.returncode, ran.stdout) != (0, want):
        wrong.append(name)
assert not wrong, wrong
PY

: >empty.csv
./p --input empty.csv >got
holds got ''
printf 'Orders\norder_id,customer,cost,paid,date\n1,Al,2.5,true,2024-01-31\n' >renamed.csv
fails ./p --input renamed.csv
says price placed
{ seq 50; cat plain/ORDERS.CSV; } >buried.csv
fails ./p --input buried.csv
