;; Files and folders, by their names in UTF-16.

extern "libc" {
   fn c_wide_fopen(ptr name, ptr mode) ptr as "_wfopen"
   fn c_wide_remove(ptr name) i32 as "_wremove"
   fn MultiByteToWideChar(i32 page, i32 flags, ptr text, i32 size, ptr wide, i32 count) i32
   fn MoveFileExW(ptr old, ptr new, i32 flags) i32
   fn GetFileAttributesW(ptr name) i32
   fn FindFirstFileW(ptr pattern, ptr found) ptr
   fn FindNextFileW(ptr search, ptr found) i32
   fn FindClose(ptr search) i32
   fn GetCurrentDirectoryW(i32 count, ptr name) i32
}

def int MOVEFILE_REPLACE_EXISTING = 1
def int FILE_ATTRIBUTE_DIRECTORY = 0x10
def int FILE_ATTRIBUTE_REPARSE_POINT = 0x400
;; Of `WIN32_FIND_DATAW`.
def int FOUND_SIZE = 592
def int FOUND_NAME = 44

;; Leaves room for the pattern of `list_folder`.
fn spell_path(ptr name, ptr path, int size) bool {
   if !is_valid_path(path, size) { return false }
   def int count = MultiByteToWideChar(UTF_8, 0, path, size, name, (PATH_BYTES >> 1) - 3)
   poke16(name + count * 2, 0)
   count > 0 || size == 0
}

fn open_stream(ptr name, ptr mode) ptr {
   def ptr wide_mode = frame_bytes(8)
   poke64(wide_mode, peek8(mode) | (peek8(mode + 1) << 16))
   c_wide_fopen(name, wide_mode)
}

;; Passes the system's last error on to `file_error`, and gives false.
fn has_failed() bool {
   def int error = GetLastError()
   def int known = error == 2 || error == 3 ? FILE_MISSING : error == 5 ? FILE_DENIED : FILE_FAILED
   poke32(c_errno_location(), -known)
   false
}

fn remove_file(ptr name) bool { c_wide_remove(name) == 0 }

fn rename_file(ptr old, ptr new) bool {
   MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING) != 0 || has_failed()
}

fn kind_of_file(ptr name) int {
   def int attributes = GetFileAttributesW(name)
   if attributes == -1 { return 0 }
   def int kind = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FOLDER_KIND : FILE_KIND
   kind | ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 ? LINK_FLAG : 0)
}

fn list_folder(ptr name, Text names) bool {
   if GetFileAttributesW(name) == -1 { return has_failed() }
   copy_memory(wide_end(name), str_data("\\\0*\0\0\0"), 6)
   def ptr found = frame_bytes(FOUND_SIZE)
   def ptr search = FindFirstFileW(name, found)
   if ptr_to_int(search) == -1 { return has_failed() }
   while true {
      def ptr text = narrowed(found + FOUND_NAME)
      add_file_name(names, text, terminated_size(text))
      c_free(text)
      if FindNextFileW(search, found) == 0 { break }
   }
   FindClose(search)
   true
}

fn system_working_folder() str {
   def ptr name = frame_bytes(PATH_BYTES)
   if !less_unsigned(GetCurrentDirectoryW(PATH_BYTES >> 1, name) - 1, PATH_BYTES >> 1) {
      return "."
   }
   def ptr text = narrowed(name)
   def str folder = str_from_memory(text, terminated_size(text))
   c_free(text)
   folder
}
