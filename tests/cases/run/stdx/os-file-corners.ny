;; needs: files
use std.core
use std.os

def folder = temp_dir()
def prefix = f"ny-case-{pid()}-{ticks()}-"
fn at(str name) str { path_join(folder, prefix + name) }

;; Bytes are kept as they are, across the sizes at which a file is read in pieces.
def raw = bytes(5)
for value, index in [0, 13, 10, 255, 26] { raw[index] = value }
print(file_write(at("é"), raw), unwrap(file_read(at("é"))) == "\0\r\n\xff\x1a")
for size in [16383, 16384, 16385, 100000] {
   def text = "ab" * (size / 2) + "c" * (size % 2)
   print(file_write(at("é"), text), unwrap(file_read(at("é"))) == text)
}
for n in range(4) { file_append(at("new"), f"{n}") }
print(file_read(at("new")), file_read(folder + "//./" + prefix + "new"))

print("missing", file_read(at("no")), file_remove(at("no")), file_rename(at("no"), at("new")))
print("no folder", file_write(at("no/a"), ""), file_read(""), file_exists(""))
print("through a file", file_read(at("new/a")), file_append(at("new/a"), ""), list_dir(at("new")))
print("a folder", file_read(folder), file_write(folder, ""), file_remove(folder))
print("invalid", file_read(at("new\0")), file_exists(at("new\0")), file_write(at("x" * 5000), ""))
try { file_write(at("new"), 7) } catch e { print(e, file_read(at("new"))) }

print("replaced", file_rename(at("new"), at("é")), file_read(at("é")), file_exists(at("new")))
file_remove(at("é"))

;; More names than one buffer of a listing holds.
def names = range(200).map(fn(n) { prefix + f"{1000 + n}" + "x" * 60 })
for name in names.reverse() { file_write(path_join(folder, name), "") }
print(list_dir(folder).filter(fn(name) { name.startswith(prefix) }) == sorted(names))
for name in names { file_remove(path_join(folder, name)) }
