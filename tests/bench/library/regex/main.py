import re

lines = []
for n in range(1000):
    level = ["INFO", "DEBUG", "WARNING", "INFO", "ERROR"][n % 5]
    source = f"user{n}@example.org" if n % 7 == 0 else f"10.{n % 256}.0.{n % 100}"
    outcome = "failed with a Timeout while waiting" if n % 11 == 0 else "was served from the cache"
    lines.append(f"2024-03-{10 + n % 20} {level} the request number {n} from {source} {outcome}\n")
text = "".join(lines) * 35

patterns = [
    r"Timeout",
    r"WARNING|ERROR|FATAL",
    r"[\w.]+@\w+\.\w+",
    r"(\d+)\.(\d+)\.(\d+)\.(\d+)",
    r"(?i)\b[a-z]+ing\b",
    r"(?m)^.*?failed.*$",
]
for pattern in patterns:
    print(len(re.findall(pattern, text, re.ASCII)))
