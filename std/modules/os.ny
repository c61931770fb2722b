;; The system: its clock, the program's arguments and environment, files, tasks and threads.

use std.os.prim (
   OS, ARCH, IS_LINUX, IS_MACOS, IS_WINDOWS, IS_X86_64, IS_AARCH64, IS_ARM, os, arch, env, environ,
   pid,
)
use std.internal.files (
   getcwd, file_read, file_write, file_append, file_remove, file_rename, file_exists, is_file,
   is_dir, list_dir, walk,
)
use std.os.args (args, argv)
use std.os.time (
   time, now, unix, now_ms, ticks, monotonic_ns, Instant, instant, since_ns, since_ms, sleep,
   msleep, Timer, timer, timer_start, elapsed_ns, elapsed_ms, elapsed_sec, format_time, format,
)
use std.os.thread (
   thread_spawn, thread_spawn_call, thread_join, thread_launch, thread_launch_call,
   mutex_new, mutex_lock, mutex_unlock, mutex_free,
)
use std.os.atomic (
   atomic_i64, atomic_free, atomic_load, atomic_store, atomic_add, atomic_sub, atomic_exchange,
   atomic_compare_exchange,
)
use std.os.async (async, await, await_all, future, future_wait, detach)
use std.os.path (
   sep as path_sep, has_sep as path_has_sep, is_abs as path_is_abs, join as path_join,
   normalize as path_normalize, basename as path_basename, dirname as path_dirname,
   extname as path_extname, splitext as path_splitext, temp_dir, home_dir,
)

fn exit(int code = 0) never {
   "Ends the program with that status. Output is flushed, and no `defer` runs."
   rt.exit(code)
}
