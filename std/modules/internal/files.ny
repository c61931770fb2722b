;; Files and folders. `docs/files.md` lists the errors, which are negative ints.

use std.os.path as paths

;; What `host_file_kind` gives.
def int _FILE = 1
def int _FOLDER = 2
def int _LINK_FLAG = 4

fn _kind(str path) int { rt.host_file_kind(rt.str_data(path), rt.str_size(path)) }

fn _take_answer(int size) str {
   def str answer = rt.str_allocate(size)
   rt.host_file_take(rt.str_data(answer), size)
   answer
}

fn _outcome(int error, int value) Result<int, int> {
   if error < 0 { return err(error) }
   ok(value)
}

fn getcwd() str {
   "The working folder; `.` in WebAssembly."
   rt.is_native() ? rt.working_folder() : "."
}

fn file_read(str path) Result<str, int> {
   "`ok` of all the bytes of a file, unchanged."
   def int size = rt.host_file_read(rt.str_data(path), rt.str_size(path))
   if size < 0 { return err(size) }
   ok(_take_answer(size))
}

fn file_write(str path, any data) Result<int, int> {
   "Makes a str or bytes the whole of a file, which it may create. Gives `ok` of the byte count."
   _write("file_write", path, data, 0)
}

fn file_append(str path, any data) Result<int, int> {
   "Adds a str or bytes to the end of a file, which it may create. Gives `ok` of the byte count."
   _write("file_append", path, data, 1)
}

fn _write(str operation, str path, any data, int append) Result<int, int> {
   if rt.is_bytes(data) {
      def bytes given = rt.as_bytes(data)
      return _write_memory(path, rt.bytes_data(given), rt.bytes_size(given), append)
   }
   if !rt.is_str(data) { rt.wrong_kind(operation, "a str or bytes", data) }
   _write_memory(path, rt.str_data(rt.as_str(data)), rt.str_size(rt.as_str(data)), append)
}

fn _write_memory(str path, ptr data, int size, int append) Result<int, int> {
   _outcome(rt.host_file_write(rt.str_data(path), rt.str_size(path), data, size, append), size)
}

fn file_remove(str path) Result<int, int> {
   "Removes a file or a link, but no folder. Gives `ok(0)`."
   _outcome(rt.host_file_remove(rt.str_data(path), rt.str_size(path)), 0)
}

fn file_rename(str old, str new) Result<int, int> {
   "Moves a file or a folder. A file of the new name is replaced. Gives `ok(0)`."
   def int error = rt.host_file_rename(
      rt.str_data(old), rt.str_size(old), rt.str_data(new), rt.str_size(new),
   )
   _outcome(error, 0)
}

fn file_exists(str path) bool {
   "Whether there is a file, a folder or anything else at `path`. Links are followed."
   (_kind(path) & ~_LINK_FLAG) != 0
}

fn is_file(str path) bool {
   "Whether `path` leads to an ordinary file."
   (_kind(path) & ~_LINK_FLAG) == _FILE
}

fn is_dir(str path) bool {
   "Whether `path` leads to a folder."
   (_kind(path) & ~_LINK_FLAG) == _FOLDER
}

fn list_dir(str path) list<str> {
   "The names in a folder, sorted, without `.` and `..`; `[]` if it cannot be read."
   def int size = rt.host_file_list(rt.str_data(path), rt.str_size(path))
   if size < 0 { return [] }
   def list<str> names = _take_answer(size).split("\0")
   names.pop()
   names.sort()
}

fn walk(str root, fnptr f, int max_depth = -1) int {
   "Calls `f(path)` for `root` and, depth first, all below it. Enters no link but `root`."
   if !file_exists(root) { return 0 }
   def list<str> pending = [root]
   def list<int> depths = [0]
   while pending.len > 0 {
      def str path = pending.pop()
      def int depth = depths.pop()
      f(path)
      if depth == max_depth || (depth > 0 && _kind(path) != _FOLDER) { continue }
      def list<str> names = list_dir(path)
      while names.len > 0 {
         pending.append(paths.join(path, names.pop()))
         depths.append(depth + 1)
      }
   }
   0
}
