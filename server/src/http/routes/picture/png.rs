//! The simplest PNG there is: a palette, and a byte for each pixel.

use std::io::{self, Write};

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};

use super::paint::Raster;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Eight bits, a palette, deflate, the standard filters, and no interlacing.
const KIND: [u8; 5] = [8, 3, 0, 0, 0];
const UNFILTERED: u8 = 0;

pub fn encode(raster: &Raster) -> io::Result<Vec<u8>> {
    let mut rows = ZlibEncoder::new(Vec::new(), Compression::new(3));
    for row in raster.pixels.chunks(raster.width as usize) {
        rows.write_all(&[UNFILTERED])?;
        rows.write_all(row)?;
    }
    let header = [&raster.width.to_be_bytes()[..], &raster.height.to_be_bytes(), &KIND].concat();
    let chunks = [(b"IHDR", header), (b"PLTE", raster.palette.concat()), (b"IDAT", rows.finish()?), (b"IEND", vec![])];
    let mut file = SIGNATURE.to_vec();
    for (name, content) in chunks {
        let mut sum = Crc::new();
        sum.update(name);
        sum.update(&content);
        file.extend([&(content.len() as u32).to_be_bytes()[..], name, &content, &sum.sum().to_be_bytes()].concat());
    }
    Ok(file)
}
