;; Paths as text. Nothing here looks at a file. On Windows `/` is a separator too, and a root may
;; be a drive such as `C:\`, or the `\\` before a server.

use std.internal.files as files
use std.os.prim as prim

fn sep() str {
   "The separator of the target."
   IS_WINDOWS ? "\\" : "/"
}

;; What stands before the separator of a Windows root: `C:`, or the first `\` of two.
fn _drive(str p) str {
   def str start = p[:3].replace("/", "\\")
   start[1:] == ":\\" ? start[:2] : start.startswith("\\\\") ? "\\" : ""
}

fn has_sep(str p) bool {
   "Whether `p` holds a separator."
   #windows { if p.contains("/") { return true } }
   p.contains(sep())
}

fn is_abs(str p) bool {
   "Whether `p` starts at the root."
   #windows { if p.startswith("/") || _drive(p) != "" { return true } }
   p.startswith(sep())
}

fn join(str a, str b) str {
   "`a` and `b` with one separator between; just `b` if it is absolute."
   if a == "" || is_abs(b) { return b }
   #windows { if a.endswith("/") { return a + b } }
   b == "" || a.endswith(sep()) ? a + b : a + sep() + b
}

fn normalize(str p) str {
   "`p` without `.`, needless separators, and the `..` that can be resolved."
   if p == "" { return p }
   #windows {
      if p.contains("/") { return normalize(p.replace("/", sep())) }
      if _drive(p) != "" { return _drive(p) + normalize(sep() + "." + p[_drive(p).len:]) }
   }
   def list<str> parts = []
   for part in p.split(sep()) {
      if part == "" || part == "." { continue }
      if part != ".." {
         parts.append(part)
      } elif parts.len > 0 && parts[-1] != ".." {
         parts.pop()
      } elif !is_abs(p) {
         parts.append(part)
      }
   }
   def str joined = parts.join(sep())
   if is_abs(p) { return sep() + joined }
   joined == "" ? "." : joined
}

fn basename(str p) str {
   "The last part of the normalized path."
   def str path = normalize(p)
   #windows { if path == _drive(path) + sep() { return path } }
   path == sep() ? path : path[path.find_last(sep()) + 1:]
}

fn dirname(str p) str {
   "All but the last part of the normalized path; `.` if it has one part."
   def str path = normalize(p)
   def int cut = path.find_last(sep())
   #windows { if cut == _drive(path).len { return path[:cut + 1] } }
   cut < 0 ? "." : path[:max(cut, 1)]
}

fn extname(str p) str {
   "The base name from its last dot on; empty if that dot is first, last or absent."
   def str name = basename(p)
   def int dot = name.find_last(".")
   dot <= 0 || name.endswith(".") ? "" : name[dot:]
}

fn splitext(str p) list {
   "`[rest, extname(p)]`."
   def str extension = extname(p)
   def str path = p.endswith(extension) ? p : normalize(p)
   [rt.str_span(path, 0, path.len - extension.len), extension]
}

fn temp_dir() str {
   "The folder for temporary files: `TMPDIR`, `TMP`, `TEMP`, or else `/tmp`."
   _setting("TMPDIR") ?? _setting("TMP") ?? _setting("TEMP") ?? "/tmp"
}

fn home_dir() str {
   "The user's folder: `HOME`, on Windows also `USERPROFILE`, or else the working folder."
   _setting("HOME") ?? (IS_WINDOWS ? _setting("USERPROFILE") : nil) ?? files.getcwd()
}

;; A variable that is empty counts as not set.
fn _setting(str name) ?str {
   def any value = prim.env(name)
   value == "" ? nil : value
}
