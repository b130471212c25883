//! The engine as a program.

fn main() -> std::process::ExitCode {
    inarow::cli_main()
}
