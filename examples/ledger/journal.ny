;; Reads a journal: entries with blank lines between, each a heading and postings that sum to zero.
module journal(Entry, Posting, read_journal)
use std.core
use money

struct Posting { str account, Money amount }
struct Entry { str date, str memo, list<Posting> postings }

;; One posting may leave out its amount, and then takes whatever balances the entry.
fn read_postings(list<str> lines) Result<list, str> {
   def postings = []
   mut ?str open_account = nil
   mut total = Money(0)
   for line in lines {
      def words = line.split_words()
      if words.len == 1 {
         if open_account != nil { return err("only one amount can be left out") }
         open_account = words[0]
         continue
      }
      def amount = parse_money(words[1])?
      postings.append(Posting(words[0], amount))
      total += amount
   }
   if open_account != nil { return ok(postings.append(Posting(open_account, total.negated()))) }
   total.is_zero() ? ok(postings) : err(f"off balance by {total.text()}")
}

fn read_entry(str text) Result<Entry, str> {
   def lines = text.split("\n")
   def heading = lines[0].split_words()
   match read_postings(lines[1:]) {
      ok(postings) -> ok(Entry(heading[0], join_words(heading, " ", 1), postings))
      err(why) -> err(f"{lines[0]}: {why}")
   }
}

fn read_journal(str text) list {
   "Two lists: the entries that are sound, and a message for each one that is not."
   def entries = []
   def problems = []
   for paragraph in text.strip().split("\n\n") {
      match read_entry(paragraph) {
         ok(entry) -> entries.append(entry)
         err(why) -> problems.append(why)
      }
   }
   [entries, problems]
}
