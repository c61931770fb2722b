;; Huffman compression: a tree as a recursive enum, and bits packed into bytes with sized integers.
use std.core
use std.math as math
use std.math.bin

enum Tree { Leaf(u8 symbol), Branch(Tree zero, Tree one) }

struct Code {
   u64 bits
   int length
   fn text(self code) str { f"{code.bits:b}".pad_start(code.length, "0") }
}

struct BitWriter { list<int> finished, u8 pending, int filled }

impl BitWriter {
   fn write(self writer, Code code) {
      for position in range(code.length - 1, -1, -1) {
         writer.pending = (writer.pending << 1) | u8((code.bits >> position) & 1)
         writer.filled += 1
         if writer.filled == 8 {
            writer.finished.append(writer.pending)
            writer.filled = 0
         }
      }
   }

   fn finish(self writer) bytes {
      if writer.filled > 0 { writer.write(Code(0, 8 - writer.filled)) }
      def packed = bytes(writer.finished.len)
      for byte, at in writer.finished { packed[at] = byte }
      packed
   }
}

fn build_tree(dict<int, int> counts) Tree {
   ;; The middle number breaks ties, so that two trees are never compared.
   def heap = []
   for symbol in counts { heap_push(heap, (counts[symbol], symbol, Leaf(symbol))) }
   mut order = 256
   while heap.len > 1 {
      def [light_weight, _, light] = heap_pop(heap)
      def [heavy_weight, _, heavy] = heap_pop(heap)
      heap_push(heap, (light_weight + heavy_weight, order, Branch(light, heavy)))
      ++order
   }
   heap[0][2]
}

fn code_book(Tree root) dict<int, Code> {
   def dict<int, Code> book = {}
   fn visit(Tree tree, Code code) {
      match tree {
         Leaf(symbol) -> { book[symbol] = code }
         Branch(zero, one) -> {
            visit(zero, Code(code.bits << 1, code.length + 1))
            visit(one, Code((code.bits << 1) | 1, code.length + 1))
         }
      }
   }
   visit(root, Code(0, 0))
   book
}

fn compress(list<int> data, dict<int, Code> book) bytes {
   def writer = BitWriter([], 0, 0)
   for byte in data { writer.write(book[byte]) }
   writer.finish()
}

fn expand(bytes packed, Tree root, int size) list<int> {
   def list<int> data = []
   mut Tree tree = root
   mut int position = 0
   while data.len < size {
      match tree {
         Leaf(symbol) -> {
            data.append(symbol)
            tree = root
         }
         Branch(zero, one) -> {
            tree = packed[position / 8].bit(7 - position % 8) == 1 ? one : zero
            position += 1
         }
      }
   }
   data
}

fn entropy(dict<int, int> counts) f64 {
   def f64 total = sum(counts.values())
   counts.values().reduce(0.0, fn(bits, n) { bits + n / total * math.log2(total / n) })
}

fn report(str text) {
   def data = text.to_bytes
   def counts = counter(data)
   def tree = build_tree(counts)
   def book = code_book(tree)
   def packed = compress(data, book)
   assert_eq(expand(packed, tree, data.len).text, text, "round trip")

   print(repr(text.count() > 32 ? text[:29] + "..." : text))
   print(f"  {data.len} bytes to {packed.len}, {packed.len / float(data.len):.0%} of the size")
   print(f"  {entropy(counts):.3f} bits of entropy a byte; begins [{packed[:8].hex}]")
   for pair in most_common(counts, 3) {
      def [symbol, uses] = pair
      def label = symbol.ascii_is_printable() ? repr(chr(symbol)) : to_hex(symbol)
      print(f"  {label:>4} {uses:4} times as [{book[symbol].text()}]")
   }
}

report("abracadabra")
report("zzzzzzzz")
report("größer, süßer, schöner")
report("she sells sea shells by the sea shore, and the shells she sells are sea shells " * 4)
