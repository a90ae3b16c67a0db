//! Digests, checksums and hashes.

use datafusion::arrow::datatypes::DataType::{self, Int32, Int64};
use md5::Md5;
use sha1::Sha1;

use super::{Call, Function, MANY, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::{Run, hash};
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::is_or_holds;
use crate::values::types::STRING;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("hash(value, ...) - The 32-bit Murmur3 hash of the values, by which Spark buckets rows.", 1..=MANY,
        |call| of_values(call, Int32, hash::murmur3)),
    scalar("xxhash64(value, ...) - The 64-bit xxHash of the values.", 1..=MANY,
        |call| of_values(call, Int64, hash::xxhash64)),
    scalar("md5(bytes) - The MD5 digest, in hexadecimal.", 1..=1, |call| call.of_bytes(STRING, hash::digest::<Md5>)),
    scalar("sha1(bytes) - The SHA-1 digest, in hexadecimal.", 1..=1,
        |call| call.of_bytes(STRING, hash::digest::<Sha1>)),
    scalar("sha(bytes) - The same as `sha1`.", 1..=1, |call| call.of_bytes(STRING, hash::digest::<Sha1>)),
    scalar("sha2(bytes, bits) - The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.", 2..=2, |call| {
        let input = call.bytes_type();
        call.kernel(&[input, Int32], STRING, hash::sha2)
    }),
    scalar("crc32(bytes) - The CRC-32 checksum.", 1..=1, |call| call.of_bytes(Int64, hash::crc32)),
];

fn of_values(call: Call, output: DataType, run: Run) -> Result<Typed> {
    if call.arguments.iter().any(|value| is_or_holds(&value.data_type, |part| matches!(part, DataType::Map(..)))) {
        bail!(TypeMismatch, "{} does not take a map, whose entries have no fixed order.", call.name);
    }
    Ok(Typed::kernel(call.name, output, call.arguments, run))
}
