;; What the file functions of every system share. `docs/files.md` lists the errors.

def int FILE_MISSING = -2
def int FILE_FAILED = -5
def int FILE_DENIED = -13
def int FILE_NOT_FOLDER = -20
def int FILE_IS_FOLDER = -21
def int FILE_INVALID = -22
def int FILE_TOO_LARGE = -27
def int FILE_NO_SPACE = -28

def int FILE_KIND = 1
def int FOLDER_KIND = 2
def int OTHER_KIND = 3
def int LINK_FLAG = 4

def int FILE_CHUNK = 0x4000
def int LONGEST_PATH = 4095

mut any held_answer = nil

fn hold_answer(Text answer) int {
   held_answer = answer
   answer.size
}

fn system_file_take(ptr data, i32 capacity) i32 {
   def Text answer = as_text(held_answer)
   def int size = int_min(answer.size, capacity)
   copy_memory(data, str_data(answer.chars), size)
   held_answer = nil
   size
}

fn is_valid_path(ptr path, int size) bool {
   size <= LONGEST_PATH && memory_find(path, 0, size, 0) < 0
}

;; Adds to the answer of `file_list`.
fn add_file_name(Text names, ptr name, int size) {
   if size <= 2 && memory_compare(name, str_data(".."), size) == 0 { return }
   text_memory(names, name, size)
   text_byte(names, 0)
}
