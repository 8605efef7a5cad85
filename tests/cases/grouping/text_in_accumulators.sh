# Accumulators that hold text give the same results in a batch, in kept memory and on disk. Expected: Python.
build p <<'BEAM'
GenerateSequence(0, 300000)
  | Map(n => {key: f"{n * 7919 % 90001:06}", text: f"{n * 31 % 1009}-padded-past-thirty-two-bytes-{n}"})
  | GroupBy(r => r.key, (Min(r => r.text), Max(by=r => len(r.text)), Top(2, by=r => r.text)))
  | Map((key, (least, longest, top)) => f"{key} {least} {longest.text} {top[-1].text}")
  | WriteToText("out")
BEAM
python3 - >expected <<'PYTHON'
groups = {}
for n in range(300000):
    groups.setdefault(f'{n * 7919 % 90001:06}', []).append(f'{n * 31 % 1009}-padded-past-thirty-two-bytes-{n}')
for key, texts in sorted(groups.items()):
    print(key, min(texts), max(texts, key=len), sorted(texts)[-2])
PYTHON
for flags in '--threads 1' '--threads 4' '--threads 2 --memory 16M' '--threads 3 --memory 100M'; do
  ./p $flags
  same out expected
done
