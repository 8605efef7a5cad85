# A window's result arrives once the watermark has passed it, while the input is still open. The end of the input and
# both signals fire the rest, global groups too.
build p <<'BEAM'
let requests = ReadFromText("-") | Map(line => split(line))
requests
  | WithTimestamps(cells => from_unix(int(cells[0])), max_delay=5s)
  | WindowInto(FixedWindows(1m))
  | GroupBy(cells => cells[1], Count())
  | Map((page, n) => f"{to_unix(window_start())} {page} {n}")
  | Log()
requests | Count.Globally() | WriteToText("total")
BEAM

start() {
  live ./p --streaming
  send '10 /home' '20 /about' '63 /home' '59 /home' '66 /shop'
  receives '0 /about 1' '0 /home 2'
}

finish() {
  receives '60 /home 1' '60 /shop 1'
  ends
}

start
exec 3>&-
finish

for signal in INT TERM; do
  start
  printf '70 /half-a-rec' >&3
  kill -s $signal $live
  kill -s $signal $live 2>/dev/null || true # `timeout` sends it twice
  finish
done
holds total '5\n5\n5\n'
