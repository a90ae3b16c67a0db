//! Tests of the built binary over real sockets. They are one test binary, so that it is linked once.

mod admission;
mod bad_input;
mod catalog_calls;
mod client;
mod command_line;
mod crashes;
mod lifetimes;
mod logs;
mod memory;
mod progress;
mod results;
mod rights;
mod server;
mod statements;
mod transports;
mod writes;
