#[global_allocator]
static ALLOCATOR: tailgate::memory::Allocator = tailgate::memory::Allocator;

fn main() -> std::process::ExitCode {
    tailgate::cli::main()
}
