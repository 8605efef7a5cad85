# Options of every shape, help and usage errors.

build p <<'BEAM'
# Whom the greeting is for
option user_name: string

option count: int = 2
option rate: float = 0.5
option loud: bool = false
option polite: bool = true
option limit: int? = null
option tag: list[string] = []
option wait: duration = 1m
let twice = count * 2
Create(0) | Map(n => (user_name, twice + n, rate, loud, polite, limit, tag, wait)) | Log()
BEAM

exits 0 ./p --user_name Ann
diff stdout <(echo '("Ann", 4, 0.5, false, true, null, [], 60s)')
exits 0 ./p --user-name=a=b --count=-3 --rate 2 --loud --polite=false --limit 9 --tag x --tag=y --wait 2h
diff stdout <(echo '("a=b", -6, 2.0, true, false, 9, ["x", "y"], 7200s)')

exits 0 ./p --help
cat stdout stderr >help
grep -q 'Whom the greeting is for' help
grep -q -- '--count' help

exits 2 ./p
exits 2 ./p --user-name Ann --count many
exits 2 ./p --user-name Ann --colour red
exits 2 ./p --user-name
