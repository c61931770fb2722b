;; Double-entry bookkeeping in four modules, with Results, a trait and an embedded file.
use std.core
use journal
use reports

fn main() {
   def [entries, problems] = read_journal(embed("books.txt"))
   for problem in problems { print("skipped", problem) }
   for report in [Balances(2), Register("assets:bank")] {
      print()
      print(title(report))
      print("-" * title(report).len)
      for line in lines(report, entries) { print(line) }
   }
}
