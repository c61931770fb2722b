;; Turns a subset of Markdown into HTML with a table of contents. Typed where that documents
;; something, and untyped elsewhere.
use std.core

enum Block {
   Heading(int level, str text),
   Paragraph(str text),
   Items(bool numbered, list<str> entries),
   Code(str text),
   Rule,
}

def TAGS = [["**", "strong"], ["*", "em"], ["`", "code"]]

fn escape(str text) str {
   text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\"", "&quot;")
}

fn slug(str title) str {
   title.lower().map(fn(c) { c.ascii_alnum() ? c : " " }).split_words().join("-")
}

;; The HTML of the emphasis that starts `text`, and how many characters it takes; or nil.
fn emphasis(text) {
   for entry in TAGS {
      def [mark, tag] = entry
      if !text.startswith(mark) { continue }
      def end = text.find_from(mark, mark.len + 1)
      if end < 0 { continue }
      def inner = text[mark.len:end]
      def html = tag == "code" ? escape(inner) : inline(inner)
      return (f"<{tag}>{html}</{tag}>", end + mark.len)
   }
   nil
}

fn link(text) {
   if !text.startswith("[") { return nil }
   def middle = text.find("](")
   def end = text.find_from(")", middle)
   if middle < 0 || end < 0 { return nil }
   (f'<a href="{escape(text[middle + 2:end])}">{inline(text[1:middle])}</a>', end + 1)
}

fn inline(str text) str {
   def out = Builder()
   mut rest = text
   while rest {
      def [html, used] = emphasis(rest) ?? link(rest) ?? (escape(rest[0]), 1)
      builder_append(out, html)
      rest = rest[used:]
   }
   builder_to_str(out)
}

fn is_bullet(line) { line.startswith("- ") }

fn is_numbered(line) {
   def dot = line.find(". ")
   dot > 0 && line[:dot].ascii_digit()
}

fn take_while(lines, wanted) list<str> {
   def taken = []
   while !queue_empty(lines) && wanted(queue_peek(lines)) { taken.append(queue_pop(lines)) }
   taken
}

fn next_block(lines) Block {
   def line = queue_peek(lines)
   if is_bullet(line) || is_numbered(line) {
      def numbered = is_numbered(line)
      def entries = take_while(lines, numbered ? is_numbered : is_bullet)
      return Items(numbered, entries.map(fn(entry) { entry[entry.find(" ") + 1:] }))
   }
   queue_pop(lines)
   if line == "---" { return Rule }
   if line == "~~~" {
      def code = take_while(lines, fn(next) { next != "~~~" })
      queue_pop(lines)
      return Code(code.join("\n"))
   }
   def level = find_index_if(line, fn(c) { c != "#" })
   if level > 0 { return Heading(level, line[level:].strip()) }
   Paragraph(join([line] + take_while(lines, is_truthy), " "))
}

fn parse(str source) list<Block> {
   def lines = queue(source.split("\n"))
   def blocks = []
   while true {
      take_while(lines, is_falsy)
      if queue_empty(lines) { return blocks }
      blocks.append(next_block(lines))
   }
}

fn render(Block block) str {
   match block {
      Heading(level, text) -> f'<h{level} id="{slug(text)}">{inline(text)}</h{level}>'
      Paragraph(text) -> f"<p>{inline(text)}</p>"
      Items(numbered, entries) -> {
         def tag = numbered ? "ol" : "ul"
         def rows = entries.map(fn(entry) { f"  <li>{inline(entry)}</li>\n" })
         f"<{tag}>\n{rows.join()}</{tag}>"
      }
      Code(text) -> f"<pre>{escape(text)}</pre>"
      Rule -> "<hr>"
   }
}

fn contents(list<Block> blocks) Block {
   def links = filter_map(blocks, fn(block) {
      match block {
         Heading(level, text) if level > 1 -> f"[{text}](#{slug(text)})"
         _ -> nil
      }
   })
   Items(false, links)
}

def DOCUMENT = """
# Crêpes for two

A **thin *and* quick** pancake, best with
lemon & sugar. See [the *long* version](recipes?id=4&full=1).

## What you need

- 60 g flour
- 1 egg, or 2 * 1/2 eggs
- milk at `< 20 °C`

## Method, step by step

1. Whisk until smooth.
2. Rest for **30 minutes**.

---

~~~
while batter > 0 { pour() flip() }
~~~
"""

def blocks = parse(DOCUMENT)
for block in blocks[:1] + [contents(blocks)] + blocks[1:] { print(render(block)) }
