/// Faster than the system's, and a build spends a sixth of its time in that one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    nytrix_cli::main()
}
