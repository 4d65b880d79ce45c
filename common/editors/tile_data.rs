//! The ways in which Tiled writes a layer's global tile ids as text.

use std::error::Error;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::super::failure::quote;

/// Stops after `most` ids, since a few compressed bytes can hold any number.
pub fn decode(text: &str, format: &[String; 2], most: usize) -> Result<Vec<u32>, String> {
    match format.each_ref().map(String::as_str) {
        // With no encoding the tiles are elements, and the text between them is blank.
        ["csv" | "", ""] => {
            let bad = |id: &str| format!("a tile is {}: it must be a whole number", quote(id));
            let ids = text.split(',').flat_map(str::split_whitespace).take(most);
            ids.map(|id| id.parse().map_err(|_| bad(id))).collect()
        }
        ["base64", compression @ ("" | "zlib" | "gzip" | "zstd")] => {
            unpack(text, compression, most).map_err(|e| format!("the tiles are damaged: {e}"))
        }
        [name, ""] | [_, name] => Err(format!(
            "the tiles are in the format {}: save the map with CSV or Base64",
            quote(name)
        )),
    }
}

fn unpack(base64: &str, compression: &str, most: usize) -> Result<Vec<u32>, Box<dyn Error>> {
    // Scripts and formatters wrap it over lines.
    let packed = &BASE64_STANDARD.decode(String::from_iter(base64.split_whitespace()))?[..];
    let reader: Box<dyn Read> = match compression {
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(zstd::Decoder::new(packed)?),
        _ => Box::new(packed),
    };
    let mut bytes = Vec::new();
    reader.take(4 * most as u64).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect())
}
