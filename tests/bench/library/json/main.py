import json

records = []
for n in range(5000):
    head = f'"id": {n * 7919}, "name": "user {n}", "score": {n % 97}.{n * 31 % 1000}'
    tags = f'"tags": ["red", "caf\\u00e9", "t{n % 13}"], "active": true, "parent": null'
    body = f'"note": "line one\\nline two of record {n}", "place": [{n % 360}.25, -{n % 90}.5e-1]'
    records.append(f"{{{head}, {tags},\n {body}}}")
text = "[" + ",\n".join(records) + "]"

total = 0
for turn in range(20):
    decoded = json.loads(text)
    total += len(decoded) + decoded[turn]["id"] + len(decoded[-1]["note"])
print(len(text), total)
