//! Writes canvases as a looping GIF.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::canvas::Canvas;
use super::failure::Failure;
use super::palette::Census;

/// The palette entry that lets the frame before show through.
const UNCHANGED: u8 = 255;

pub struct Animation {
    path: PathBuf,
    encoder: Encoder<BufWriter<File>>,
    size: [u16; 2],
    /// In hundredths of a second.
    delay: u16,
    previous: Vec<[u8; 4]>,
}

impl Animation {
    /// Starts a file for frames of `canvas`'s size. Call it before the long work, so that a bad
    /// path fails at once.
    pub fn create(path: &Path, canvas: &Canvas, frames_a_second: f32) -> Result<Self, Failure> {
        if holds_something_else(path) {
            return Err(unwritable(path, "the file exists and is not a GIF"));
        }
        let size = [canvas.width() as u16, canvas.height() as u16];
        let start = || {
            let file = BufWriter::new(File::create(path)?);
            let mut encoder = Encoder::new(file, size[0], size[1], &[])?;
            encoder.set_repeat(Repeat::Infinite)?;
            encoder.get_mut().flush()?;
            Ok::<_, gif::EncodingError>(encoder)
        };
        Ok(Self {
            path: path.to_owned(),
            encoder: start().map_err(|error| unwritable(path, error))?,
            size,
            // Browsers slow down any frame that is shorter than 2.
            delay: ((100.0 / frames_a_second).round() as u16).max(2),
            // No pixel of a canvas is transparent, so all of the first frame counts as changed.
            previous: vec![[0; 4]; canvas.pixels().len()],
        })
    }

    /// Only the pixels that changed are stored, which keeps walls and floors out of the file.
    pub fn add(&mut self, canvas: &Canvas) -> Result<(), Failure> {
        if [canvas.width(), canvas.height()] != self.size.map(u32::from) {
            return Err(unwritable(&self.path, "its frames differ in size"));
        }
        let mut census = Census::default();
        let mut changes = Vec::new();
        for (pixel, (old, &new)) in self.previous.iter_mut().zip(canvas.pixels()).enumerate() {
            if *old != new {
                *old = new;
                changes.push((pixel as u32, census.count(new)));
            }
        }
        let mut palette = census.palette(UNCHANGED);
        palette.colours.resize(256, [0; 3]);
        let mut indices = vec![UNCHANGED; self.previous.len()];
        for (pixel, place) in changes {
            indices[pixel as usize] = palette.nearest[place as usize];
        }
        let frame = Frame {
            width: self.size[0],
            height: self.size[1],
            delay: self.delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: Some(palette.colours.into_flattened()),
            buffer: indices.into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(|error| unwritable(&self.path, error))
    }

    /// Dropping it ends the file too, but would hide a full disk.
    pub fn finish(self) -> Result<(), Failure> {
        let end = || Ok::<_, gif::EncodingError>(self.encoder.into_inner()?.flush()?);
        end().map_err(|error| unwritable(&self.path, error))
    }
}

/// A slip such as `--gif walk.txt` must not destroy the input.
fn holds_something_else(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && path.extension().is_none_or(|extension| extension != "gif")
        && File::open(path).is_ok_and(|mut file| file.read(&mut start).is_ok_and(|read| read > 0))
        && &start != b"GIF8"
}

fn unwritable(path: &Path, cause: impl Display) -> Failure {
    Failure::in_file(path.display(), format!("cannot write it: {cause}"))
}
