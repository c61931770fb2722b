;; Files and folders.

extern "libc" {
   fn open_stream(ptr name, ptr mode) ptr as "fopen"
   fn c_unlink(ptr name) i32 as "unlink"
   fn c_rename(ptr old, ptr new) i32 as "rename"
   fn c_opendir(ptr name) ptr as "opendir"
   fn c_readdir(ptr folder) ptr as "readdir"
   fn c_closedir(ptr folder) i32 as "closedir"
   fn c_getcwd(ptr name, int capacity) ptr as "getcwd"
}

;; Of a file's mode.
def int S_IFMT = 0xf000
def int S_IFDIR = 0x4000
def int S_IFREG = 0x8000
def int S_IFLNK = 0xa000

fn spell_path(ptr name, ptr path, int size) bool {
   if !is_valid_path(path, size) { return false }
   copy_memory(name, path, size)
   poke8(name + size, 0)
   true
}

fn remove_file(ptr name) bool { c_unlink(name) == 0 }

fn rename_file(ptr old, ptr new) bool { c_rename(old, new) == 0 }

fn kind_of_file(ptr name) int {
   def bool is_link = (file_mode(name, false) & S_IFMT) == S_IFLNK
   def int type = file_mode(name, true) & S_IFMT
   def int kind = type == S_IFREG ? FILE_KIND : type == S_IFDIR ? FOLDER_KIND : OTHER_KIND
   (type == 0 ? 0 : kind) | (is_link ? LINK_FLAG : 0)
}

fn list_folder(ptr name, Text names) bool {
   def ptr folder = c_opendir(name)
   if !folder { return false }
   for(mut ptr entry = c_readdir(folder) entry != nil entry = c_readdir(folder)){
      add_file_name(names, entry + ENTRY_NAME, terminated_size(entry + ENTRY_NAME))
   }
   c_closedir(folder)
   true
}

fn system_working_folder() str {
   def ptr name = frame_bytes(PATH_BYTES)
   c_getcwd(name, PATH_BYTES) ? str_from_memory(name, terminated_size(name)) : "."
}
