;; Aligns pairs of sequences: fills a table of edit distances, a list of lists, and walks back.
use std.core

def int LENGTH = 400
def int PAIRS = 300

mut int seed = 20240229

fn random_below(int bound) int {
   seed = seed * 48271 % 2147483647
   seed % bound
}

fn random_sequence() list<int> {
   def list<int> letters = []
   for _ in range(LENGTH - random_below(50)) { letters.append(random_below(4)) }
   letters
}

fn distances(list<int> a, list<int> b) list<list<int>> {
   def list<list<int>> table = []
   for i in range(a.len + 1) {
      table.append([0] * (b.len + 1))
      table[i][0] = i
   }
   for j in range(b.len + 1) { table[0][j] = j }
   for i in 1..a.len {
      for j in 1..b.len {
         def int replaced = table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)
         table[i][j] = min(replaced, min(table[i - 1][j], table[i][j - 1]) + 1)
      }
   }
   table
}

fn gaps(list<list<int>> table) int {
   mut int i = table.len - 1
   mut int j = table[0].len - 1
   mut int count = 0
   while i > 0 && j > 0 {
      if table[i][j] == table[i - 1][j] + 1 {
         i -= 1
         count += 1
      } elif table[i][j] == table[i][j - 1] + 1 {
         j -= 1
         count += 1
      } else {
         i -= 1
         j -= 1
      }
   }
   count + i + j
}

fn main() {
   mut int edits = 0
   mut int all_gaps = 0
   for _ in range(PAIRS) {
      def list<int> a = random_sequence()
      def list<int> b = random_sequence()
      def list<list<int>> table = distances(a, b)
      edits += table[a.len][b.len]
      all_gaps += gaps(table)
   }
   print(edits)
   print(all_gaps)
}
