fn main() {
    nytrix_cli::main()
}
