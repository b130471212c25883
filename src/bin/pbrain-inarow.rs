//! The same program, under the name that Piskvork and the Gomocup judge insist on.

#[global_allocator]
static ALLOCATOR: inarow::CliAllocator = inarow::CliAllocator;

fn main() -> std::process::ExitCode {
    inarow::cli_main(inarow::CliLaunch::of_process())
}
