fn main() -> std::process::ExitCode {
    flipjudge::main()
}
