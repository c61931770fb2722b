;; Finds all the matches of six patterns in 3 MB of log lines.
use std.core.regex as re

def list<str> lines = []
for n in range(1000) {
   def level = ["INFO", "DEBUG", "WARNING", "INFO", "ERROR"][n % 5]
   def source = n % 7 == 0 ? f"user{n}@example.org" : f"10.{n % 256}.0.{n % 100}"
   def outcome = n % 11 == 0 ? "failed with a Timeout while waiting" : "was served from the cache"
   lines.append(f"2024-03-{10 + n % 20} {level} the request number {n} from {source} {outcome}\n")
}
def text = lines.join("") * 35

def patterns = [
   "Timeout",
   "WARNING|ERROR|FATAL",
   "[\\w.]+@\\w+\\.\\w+",
   "(\\d+)\\.(\\d+)\\.(\\d+)\\.(\\d+)",
   "(?i)\\b[a-z]+ing\\b",
   "(?m)^.*?failed.*$",
]
for pattern in patterns { print(re.findall(pattern, text).len) }
