;; Folders.

use std.internal.files (is_file, is_dir, list_dir, walk, file_rename as rename)
