;; Files, by way of C's streams. Other threads run during a transfer, since a file may be a pipe.

extern "libc" {
   fn c_fread(ptr data, int unit, int count, ptr file) int as "fread"
   fn c_fwrite(ptr data, int unit, int count, ptr file) int as "fwrite"
   fn c_ferror(ptr file) i32 as "ferror"
   fn c_fclose(ptr file) i32 as "fclose"
}

;; Room for a path in the system's own form.
def int PATH_BYTES = 8192

;; The numbers below 35 are the same on every system, and are those that programs see.
fn file_error() int {
   match errno() {
      1, 13, 30 -> FILE_DENIED
      2, 20, 21, 22, 27, 28 -> -errno()
      _ -> FILE_FAILED
   }
}

fn system_file_read(ptr path, i32 path_size) i32 {
   def ptr name = frame_bytes(PATH_BYTES)
   if !spell_path(name, path, path_size) { return FILE_INVALID }
   def ptr file = open_patiently(name, str_data("rb\0"))
   if !file { return file_error() }
   def Text contents = text_new()
   while true {
      def int start = text_extend(contents, FILE_CHUNK)
      def int count = read_patiently(file, str_data(contents.chars) + start)
      contents.size = start + count
      if count < FILE_CHUNK { break }
   }
   def int result = c_ferror(file) != 0 ? file_error() : hold_answer(contents)
   c_fclose(file)
   result
}

fn system_file_write(ptr path, i32 path_size, ptr data, i32 size, i32 append) i32 {
   def ptr name = frame_bytes(PATH_BYTES)
   if !spell_path(name, path, path_size) { return FILE_INVALID }
   ;; The file may be standard output.
   flush_output()
   def ptr file = open_patiently(name, str_data(append != 0 ? "ab\0" : "wb\0"))
   file ? write_and_close(file, data, size) : file_error()
}

@noinline
fn open_patiently(ptr name, ptr mode) ptr {
   def ptr context = release_lock()
   def ptr file = open_stream(name, mode)
   retake_lock(context)
   file
}

@noinline
fn read_patiently(ptr file, ptr data) int {
   def ptr context = release_lock()
   def int count = c_fread(data, 1, FILE_CHUNK, file)
   retake_lock(context)
   count
}

@noinline
fn write_and_close(ptr file, ptr data, int size) int {
   def ptr context = release_lock()
   mut int result = c_fwrite(data, 1, size, file) == size ? 0 : file_error()
   if c_fclose(file) != 0 && result == 0 { result = file_error() }
   retake_lock(context)
   result
}

fn system_file_list(ptr path, i32 path_size) i32 {
   def ptr name = frame_bytes(PATH_BYTES)
   if !spell_path(name, path, path_size) { return FILE_INVALID }
   def Text names = text_new()
   list_folder(name, names) ? hold_answer(names) : file_error()
}

fn system_file_kind(ptr path, i32 path_size) i32 {
   def ptr name = frame_bytes(PATH_BYTES)
   spell_path(name, path, path_size) ? kind_of_file(name) : 0
}

fn system_file_remove(ptr path, i32 path_size) i32 {
   def ptr name = frame_bytes(PATH_BYTES)
   if !spell_path(name, path, path_size) { return FILE_INVALID }
   if kind_of_file(name) == FOLDER_KIND { return FILE_IS_FOLDER }
   remove_file(name) ? 0 : file_error()
}

fn system_file_rename(ptr from, i32 from_size, ptr to, i32 to_size) i32 {
   def ptr old = frame_bytes(PATH_BYTES)
   def ptr new = frame_bytes(PATH_BYTES)
   if !spell_path(old, from, from_size) || !spell_path(new, to, to_size) { return FILE_INVALID }
   rename_file(old, new) ? 0 : file_error()
}
