//! The same program, under the name that Piskvork and the Gomocup judge insist on.

fn main() -> std::process::ExitCode {
    inarow::cli_main()
}
