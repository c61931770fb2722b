;; Files over WASI. The host opens the folders that it grants before the program starts, and names
;; each. A path is reached from the folder whose name is the longest start of it.

extern "wasi_snapshot_preview1" {
   fn fd_prestat_get(i32 fd, ptr status) i32
   fn fd_prestat_dir_name(i32 fd, ptr name, i32 size) i32
   fn path_open(
      i32 fd, i32 lookup, ptr path, i32 size, i32 how, int rights, int passed_on, i32 flags,
      ptr opened,
   ) i32
   fn fd_close(i32 fd) i32
   fn fd_readdir(i32 fd, ptr entries, i32 size, int position, ptr used) i32
   fn path_filestat_get(i32 fd, i32 lookup, ptr path, i32 size, ptr status) i32
   fn path_unlink_file(i32 fd, ptr path, i32 size) i32
   fn path_rename(i32 fd, ptr path, i32 size, i32 to_fd, ptr to_path, i32 to_size) i32
}

def int WASI_FOLLOW_LINKS = 1
def int WASI_CREATE = 1
def int WASI_ONLY_FOLDER = 2
def int WASI_TRUNCATE = 8
def int WASI_APPEND = 1
def int WASI_RIGHT_TO_READ = 0x2
def int WASI_RIGHT_TO_WRITE = 0x40
def int WASI_RIGHT_TO_LIST = 0x4000
def int WASI_FOLDER = 3
def int WASI_FILE = 4
def int WASI_LINK = 7
def int WASI_ENTRY_HEADER = 24

;; A path from an open folder. `fd` is an error if there is no such folder.
struct Place { str path, int fd }

fn file_result(int error) int {
   match error {
      0 -> 0
      44 -> FILE_MISSING
      2, 63, 69, 76 -> FILE_DENIED
      54 -> FILE_NOT_FOLDER
      31 -> FILE_IS_FOLDER
      28 -> FILE_INVALID
      22 -> FILE_TOO_LARGE
      51 -> FILE_NO_SPACE
      _ -> FILE_FAILED
   }
}

fn locate(ptr data, int size) Place {
   if !is_valid_path(data, size) { return Place("", FILE_INVALID) }
   if size == 0 { return Place("", FILE_MISSING) }
   def str path = without_leading_dots(str_from_memory(data, size))
   mut Place found = Place("", FILE_DENIED)
   mut int longest = -1
   for(mut int fd = 3 fd_prestat_get(fd, wasi_scratch()) == 0 ++fd){
      def str name = str_allocate(peek32(wasi_scratch() + 4))
      if fd_prestat_dir_name(fd, str_data(name), str_size(name)) != 0 { continue }
      def int shared = shared_start(without_leading_dots(name), path)
      if shared <= longest { continue }
      longest = shared
      found = Place(rest_of_path(path, shared), fd)
   }
   found
}

;; `.` becomes empty, and `./a` becomes `a`.
fn without_leading_dots(str path) str {
   mut int start = 0
   while str_matches_at(path, start, "./") {
      start += 2
      while str_matches_at(path, start, "/") { start += 1 }
   }
   def str rest = str_span(path, start, str_size(path))
   rest == "." ? "" : rest
}

;; How many bytes of `path` name the folder, or -1 if it is not in there.
fn shared_start(str folder, str path) int {
   def int size = str_size(folder)
   if size == 0 { return str_matches_at(path, 0, "/") ? -1 : 0 }
   if path != "" && folder == path + "/" { return size - 1 }
   if !str_matches_at(path, 0, folder) { return -1 }
   def bool ends_a_name = size == str_size(path) || str_matches_at(path, size, "/")
   ends_a_name || str_matches_at(folder, size - 1, "/") ? size : -1
}

fn rest_of_path(str path, int shared) str {
   mut int start = shared
   while str_matches_at(path, start, "/") { start += 1 }
   start == str_size(path) ? "." : str_span(path, start, str_size(path))
}

;; Gives a descriptor, or an error.
fn open_file(ptr path, int size, int how, int rights, int flags) int {
   def Place place = locate(path, size)
   if place.fd < 0 { return place.fd }
   def int error = path_open(
      place.fd, WASI_FOLLOW_LINKS, str_data(place.path), str_size(place.path), how, rights, 0,
      flags,
      wasi_scratch(),
   )
   error == 0 ? peek32(wasi_scratch()) : file_result(error)
}

fn span_for(ptr data, int size) ptr {
   poke_ptr(wasi_scratch(), data)
   poke32(wasi_scratch() + 4, size)
   wasi_scratch()
}

fn system_file_read(ptr path, i32 path_size) i32 {
   def int fd = open_file(path, path_size, 0, WASI_RIGHT_TO_READ, 0)
   if fd < 0 { return fd }
   def Text contents = text_new()
   mut int error = 0
   mut int count = 1
   while count > 0 {
      def int start = text_extend(contents, FILE_CHUNK)
      def ptr span = span_for(str_data(contents.chars) + start, FILE_CHUNK)
      error = fd_read(fd, span, 1, span + 8)
      count = error == 0 ? peek32(span + 8) : 0
      contents.size = start + count
   }
   fd_close(fd)
   if error == 0 { return hold_answer(contents) }
   ;; Hosts differ in what they say of a folder.
   (
      system_file_kind(path, path_size) & ~LINK_FLAG
   ) == FOLDER_KIND ? FILE_IS_FOLDER : file_result(error)
}

fn system_file_write(ptr path, i32 path_size, ptr data, i32 size, i32 append) i32 {
   def int how = append != 0 ? WASI_CREATE : WASI_CREATE | WASI_TRUNCATE
   def int fd = open_file(path, path_size, how, WASI_RIGHT_TO_WRITE, append != 0 ? WASI_APPEND : 0)
   if fd < 0 { return fd }
   mut int error = 0
   for(mut int done = 0 error == 0 && done < size done += peek32(wasi_scratch() + 8)){
      error = fd_write(fd, span_for(data + done, size - done), 1, wasi_scratch() + 8)
   }
   def int closing = fd_close(fd)
   file_result(error != 0 ? error : closing)
}

fn system_file_list(ptr path, i32 path_size) i32 {
   def int fd = open_file(path, path_size, WASI_ONLY_FOLDER, WASI_RIGHT_TO_LIST, 0)
   if fd < 0 { return fd }
   def Text names = text_new()
   def int error = read_entries(fd, names)
   fd_close(fd)
   error == 0 ? hold_answer(names) : file_result(error)
}

;; An entry has the position of the next, and from byte 16 the size of its name. The last one in a
;; full buffer may be cut off.
fn read_entries(int fd, Text names) int {
   def ptr entries = reserve(FILE_CHUNK)
   mut int position = 0
   while true {
      def int error = fd_readdir(fd, entries, FILE_CHUNK, position, wasi_scratch())
      if error != 0 { return error }
      def int used = peek32(wasi_scratch())
      mut int at = 0
      while at + WASI_ENTRY_HEADER <= used {
         def int size = peek32(entries + at + 16)
         if at + WASI_ENTRY_HEADER + size > used { break }
         add_file_name(names, entries + at + WASI_ENTRY_HEADER, size)
         position = peek64(entries + at)
         at += WASI_ENTRY_HEADER + size
      }
      if used < FILE_CHUNK { return 0 }
   }
}

fn system_file_kind(ptr path, i32 path_size) i32 {
   def Place place = locate(path, path_size)
   if place.fd < 0 { return 0 }
   def int type = type_of_file(place, WASI_FOLLOW_LINKS)
   def int kind = type == WASI_FILE ? FILE_KIND : type == WASI_FOLDER ? FOLDER_KIND : OTHER_KIND
   (type < 0 ? 0 : kind) | (type_of_file(place, 0) == WASI_LINK ? LINK_FLAG : 0)
}

;; -1 if there is no such file.
fn type_of_file(Place place, int lookup) int {
   def ptr status = wasi_scratch()
   def int error = path_filestat_get(
      place.fd, lookup, str_data(place.path), str_size(place.path), status,
   )
   error == 0 ? peek8(status + 16) : -1
}

fn system_file_remove(ptr path, i32 path_size) i32 {
   def Place place = locate(path, path_size)
   if place.fd < 0 { return place.fd }
   if type_of_file(place, 0) == WASI_FOLDER { return FILE_IS_FOLDER }
   file_result(path_unlink_file(place.fd, str_data(place.path), str_size(place.path)))
}

fn system_file_rename(ptr from, i32 from_size, ptr to, i32 to_size) i32 {
   def Place old = locate(from, from_size)
   def Place new = locate(to, to_size)
   if old.fd < 0 || new.fd < 0 { return old.fd < 0 ? old.fd : new.fd }
   file_result(path_rename(
      old.fd, str_data(old.path), str_size(old.path), new.fd, str_data(new.path),
      str_size(new.path),
   ))
}
