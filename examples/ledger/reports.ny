;; The ways to look at a journal.
module reports(Report, Balances, Register)
use std.core
use journal (Entry)
use money (Money)

trait Report {
   fn title(any report) str
   fn lines(any report, list<Entry> entries) list<str>
}

struct Balances { int depth }
struct Register { str account }

impl Report for Balances {
   fn title(self report) str { f"Balances to depth {report.depth}" }

   fn lines(self report, list<Entry> entries) list<str> {
      def totals = {}
      for posting in mapcat(fn(entry) { entry.postings }, entries) {
         def path = posting.account.split(":")
         for depth in 1..min(path.len, report.depth) {
            def key = path.take(depth)
            totals[key] = totals.get(key, Money(0)) + posting.amount
         }
      }
      sorted(totals.keys()).map(fn(path) {
         def label = "  " * (path.len - 1) + path.last()
         f"{label:<20}{totals[path].text():>10}"
      })
   }
}

impl Report for Register {
   fn title(self report) str { f"Register of {report.account}" }

   fn lines(self report, list<Entry> entries) list<str> {
      def rows = []
      mut running = Money(0)
      for entry in sorted(entries, key = fn(entry) { entry.date }) {
         for posting in entry.postings {
            if posting.account != report.account { continue }
            running += posting.amount
            def amounts = f"{posting.amount.text():>10}{running.text():>10}"
            rows.append(f"{entry.date} {entry.memo:<16}{amounts}")
         }
      }
      rows
   }
}
