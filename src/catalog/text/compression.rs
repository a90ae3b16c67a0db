//! The codecs of text files. A file's extension says which it has, whatever its table's options are.

use std::fs::File;
use std::io::{self, Read, Write};

use bzip2::write::BzEncoder;
use datafusion::datasource::file_format::file_compression_type::FileCompressionType;
use datafusion::object_store::ObjectMeta;
use flate2::read::ZlibDecoder;
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::catalog::listing::{bad_file, local_path};
use crate::error::{Result, bail};
use crate::paths::unreadable;

/// Hadoop's other codecs, and those that people use.
const NOT_READ: [&str; 6] = ["snappy", "lz4", "lzo", "lzo_deflate", "br", "zip"];

pub fn decompressed(file: &ObjectMeta) -> Result<Box<dyn Read + Send>> {
    let path = local_path(file);
    let opened = File::open(&path).map_err(|cause| unreadable(&path, cause))?;
    match file.location.extension().unwrap_or_default().to_ascii_lowercase().as_str() {
        "deflate" => Ok(Box::new(ZlibDecoder::new(opened))),
        codec if NOT_READ.contains(&codec) => Err(bad_file(
            file,
            format!("text compressed with {codec} is not supported. Use gzip, bzip2, deflate, xz or zstd."),
        )),
        other => Ok(other.parse().unwrap_or(FileCompressionType::UNCOMPRESSED).convert_read(opened)?),
    }
}

#[derive(Clone, Copy)]
pub enum Compression {
    None,
    Gzip,
    Bzip2,
    Deflate,
    Zstd,
}

impl Compression {
    /// `name` is the option `compression`.
    pub fn for_writing(name: Option<&str>) -> Result<Self> {
        Ok(match name.unwrap_or("none").to_ascii_lowercase().as_str() {
            "none" | "uncompressed" => Self::None,
            "gzip" | "org.apache.hadoop.io.compress.gzipcodec" => Self::Gzip,
            "bzip2" | "org.apache.hadoop.io.compress.bzip2codec" => Self::Bzip2,
            "deflate" => Self::Deflate,
            "zstd" => Self::Zstd,
            other => bail!(
                Unsupported,
                "Text cannot be written with the compression {other}. Use gzip, bzip2, deflate, zstd or none."
            ),
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Gzip => ".gz",
            Self::Bzip2 => ".bz2",
            Self::Deflate => ".deflate",
            Self::Zstd => ".zst",
        }
    }

    pub fn sink(self, file: File) -> io::Result<Box<dyn Sink>> {
        Ok(match self {
            Self::None => Box::new(file),
            Self::Gzip => Box::new(GzEncoder::new(file, Default::default())),
            Self::Bzip2 => Box::new(BzEncoder::new(file, Default::default())),
            Self::Deflate => Box::new(ZlibEncoder::new(file, Default::default())),
            Self::Zstd => Box::new(zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?),
        })
    }
}

pub trait Sink: Write + Send {
    /// Writes the end of the stream. Dropping a compressor would hide a failure to.
    fn end(self: Box<Self>) -> io::Result<()>;
}

impl Sink for File {
    fn end(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

macro_rules! compressors {
    ($($compressor:ty),*) => {$(
        impl Sink for $compressor {
            fn end(self: Box<Self>) -> io::Result<()> {
                self.finish().map(drop)
            }
        }
    )*};
}
compressors!(GzEncoder<File>, BzEncoder<File>, ZlibEncoder<File>, zstd::Encoder<'static, File>);
