;; exit: 1
;; stderr: no config
fn load() { err("no config") }
fn main() {
   defer { print("cleaned") }
   print(load()?)
}
