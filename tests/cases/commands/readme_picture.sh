# The README's picture says what `beamcc graph` does. To redraw it:
#   build/beamcc graph samples/route_orders.beam -o docs/route_orders.svg

root=$(dirname "${BASH_SOURCE[0]}")/../../..
"$BEAMCC" graph "$root/samples/route_orders.beam" -o p.dot
python3 - "$root/docs/route_orders.svg" <<'PYTHON'
import html, re, sys
from xml.etree import ElementTree

labels = re.findall(r'label=(?:"(.*?)"|<(.*)>)', open("p.dot").read())
expected = html.unescape(re.sub("<.*?>", " ", " ".join(plain + marked for plain, marked in labels)))
shown = " ".join(text.text for text in ElementTree.parse(sys.argv[1]).iterfind(".//{*}text"))
assert sorted(shown.split()) == sorted(expected.split()), f"the picture is stale:\n{shown}\n{expected}"
PYTHON
