;; args: -n 4 --tag=é=1 --empty= x -- -n -- 9
use std.os
use std.os.args as cli
use std.os.path as path
use std.os.time as clock
use "./lib/checks.ny"

shows([OS == os(), ARCH == arch(), IS_LINUX || IS_MACOS || IS_WINDOWS || OS == "wasm"],
   "[true, true, true]")
shows([IS_X86_64 == (ARCH == "x86_64"), IS_ARM || !IS_AARCH64], "[true, true]")
shows([argc(), argv(-1), argv(argc()), args()[0] == cli.program()], "[10, nil, nil, true]")
shows(cli.positionals(), '["-n", "4", "--tag=é=1", "--empty=", "x", "-n", "--", "9"]')
shows([cli.flag("--tag"), cli.flag("--ta"), cli.value("--tag"), cli.value("x", nil)],
   '[true, false, "é=1", nil]')
shows([cli.int_value("-n"), cli.int_value("--empty", 7), cli.float_value("-n"),
   cli.first_positive_int()], "[4, 7, 4, 4]")

shows([path_sep(), path_has_sep("é"), path_is_abs("/"), path_join("/", "a"),
   path_normalize("../a/../../b/")],
   '["/", false, true, "/a", "../../b"]')
shows([path_basename, path_dirname, path_extname, path_splitext].map(fn(f) { f("é/ü.tö/") }),
   '["ü.tö", "é", ".tö", ["é/ü", ".tö"]]')
shows([path.basename(""), path.dirname(""), path.extname("..")], '["", ".", ""]')

shows([68169599, 253402300799].map(format_time) + [format(-1)],
   '["1972-02-28 23:59:59", "9999-12-31 23:59:59", "1970-01-01 00:00:00"]')
shows([time(), now(), unix(), now_ms() / 1000].count_if(fn(t) { t > 1700000000 }), "4")
def watch = Timer()
def start = timer_start(watch)
sleep(0.002)
msleep(1)
shows([ticks(), monotonic_ns(), Instant(), instant()].count_if(fn(t) { t - start >= 3000000 }), "4")
shows([since_ns(start), elapsed_ns(watch)].count_if(fn(ns) { ns >= 3000000 }), "2")
shows([since_ms(start) >= 3, elapsed_ms(watch) >= 3, elapsed_sec(timer()) >= 0],
   "[true, true, true]")
shows(timer_start(clock.reset(watch)) > start, "true")
finish()
