# A stream that fails half-way through a row appends none of it.
build p <<<'Create(1.0, 1e308) | Map(x => {key: "a", x: x * 10}) | WriteToJson("*.jsonl", by=r => r.key)'
fails ./p --streaming
holds a.jsonl '{"key":"a","x":10.0}\n'
