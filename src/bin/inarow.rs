//! The engine as a program.

#[global_allocator]
static ALLOCATOR: inarow::CliAllocator = inarow::CliAllocator;

fn main() -> std::process::ExitCode {
    inarow::cli_main(inarow::CliLaunch::of_process())
}
