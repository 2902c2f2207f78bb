//! The `avc` program.

fn main() -> std::process::ExitCode {
    avc_cli::main()
}
