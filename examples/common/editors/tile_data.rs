//! The ways in which Tiled writes a layer's global tile ids as text.

use std::error::Error;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::super::failure::quote;

/// `format` is the encoding and the compression, and `size` is within the limit on cells.
pub fn decode(
    text: &str,
    format: [&str; 2],
    [columns, rows]: [u32; 2],
) -> Result<Vec<u32>, String> {
    let wanted = columns as usize * rows as usize;
    // A few compressed bytes can hold any number of ids.
    let found = match read(text, format, wanted + 1)? {
        _ if wanted == 0 => return Err("the width and the height must be at least 1".into()),
        ids if ids.len() == wanted => return Ok(ids),
        ids if ids.len() < wanted => ids.len().to_string(),
        _ => "more".into(),
    };
    Err(format!("{columns} × {rows} cells need {wanted} tiles, and there are {found}"))
}

fn read(text: &str, format: [&str; 2], most: usize) -> Result<Vec<u32>, String> {
    match format {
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
