# A group larger than --memory gives the bytes that it gives in memory: keys in order, values in input order.
# Answer: the digest of the same job in Python.
build p <<'BEAM'
ReadFromText("numbers.txt")
  | Map(int)
  | GroupBy(n => f"customer-{n * 7919 % 400_009}")
  | Map((customer, orders) => f"{customer} {orders}")
  | WriteToText("-")
BEAM
seq 1200000 > numbers.txt
mkdir spill

for flags in "--threads 4" "--threads 1 --memory 16M" "--threads 2 --memory 24M"; do
  ./p $flags --temp-dir spill > out
  equal "$flags: $(md5sum < out)" "$flags: 60c3833c246798e8978c8ffeb71954d5  -"
done
