//! The same program, with the `pbrain-` prefix that Piskvork and the Gomocup judge require.

#[global_allocator]
static ALLOCATOR: inarow::CliAllocator = inarow::CliAllocator;

fn main() -> std::process::ExitCode {
    inarow::cli_main(inarow::CliLaunch::of_process())
}
