//! A battle in a file: a header, and then what lasts of the `Battle` as postcard.
//!
//! The header is the magic word, and then the format's version, the length of the contents and
//! their checksum, each as 8 little-endian bytes.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::common::checksum::Checksum;
use crate::common::failure::Failure;
use crate::sim::{Battle, Format1, Saved, Threads};

const MAGIC: [u8; 8] = *b"SGBATTLE";
/// The format that is written. Every one from 1 up is read.
const VERSION: u64 = 2;
const HEADER_BYTES: u64 = 32;
const NO_BATTLE: &str = "the save's contents do not make a battle";

pub fn load(path: &Path, threads: Threads) -> Result<Battle, Failure> {
    read(path, threads).map_err(|cause| Failure::in_file(path.display(), cause))
}

fn read(path: &Path, threads: Threads) -> Result<Battle, String> {
    let unreadable = |error| format!("cannot read it: {error}");
    let file = File::open(path).map_err(unreadable)?;
    // The header comes first, so that a huge foreign file is never read whole.
    let header = read_up_to(&file, HEADER_BYTES).map_err(unreadable)?;
    if header.is_empty() {
        return Err("the file is empty".into());
    }
    if !MAGIC.starts_with(&header[..header.len().min(MAGIC.len())]) {
        return Err("it is not a saved battle".into());
    }
    let &[_, version, length, checksum] = header.as_chunks().0 else {
        return Err("the save is cut short within its header".into());
    };
    let [version, length, checksum] = [version, length, checksum].map(u64::from_le_bytes);
    if !(1..=VERSION).contains(&version) {
        let age = if version > VERSION { "newer" } else { "older" };
        return Err(format!(
            "the save has format version {version}, which is {age} than this program's {VERSION}"
        ));
    }

    let contents = read_up_to(&file, length.saturating_add(1)).map_err(unreadable)?;
    let found = contents.len() as u64;
    if found < length {
        return Err(format!("the save is cut short: its contents have {found} of {length} bytes"));
    }
    if found > length {
        return Err("the save is damaged: it is longer than its header says".into());
    }
    if Checksum::of(&contents) != checksum {
        return Err("the save is damaged: its contents do not match their checksum".into());
    }
    let battle = match version {
        1 => decode::<Format1>(&contents)?.into_battle(threads),
        _ => decode::<Saved>(&contents)?.into_battle(threads),
    };
    battle.map_err(|error| format!("{NO_BATTLE}: {error}"))?.ok_or(NO_BATTLE.into())
}

fn decode<T: DeserializeOwned>(contents: &[u8]) -> Result<T, String> {
    match postcard::take_from_bytes(contents) {
        Ok((saved, [])) => Ok(saved),
        Ok(_) => Err(NO_BATTLE.into()),
        Err(error) => Err(format!("{NO_BATTLE}: {error}")),
    }
}

fn read_up_to(file: &File, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Fails before the battle rather than after it, and changes nothing.
pub fn check_writable(path: &Path) -> Result<(), Failure> {
    prepare(path).map(drop).map_err(|error| unwritable(path, error))
}

/// The old file stays whole until the new one is on the disk.
pub fn save(path: &Path, battle: &Battle) -> Result<(), Failure> {
    let contents = postcard::to_stdvec(&battle.to_saved())?;
    let numbers = [VERSION, contents.len() as u64, Checksum::of(&contents)].map(u64::to_le_bytes);
    replace(path, &[&MAGIC, numbers.as_flattened(), &contents])
        .map_err(|error| unwritable(path, error))
}

fn replace(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let (path, mut temporary) = prepare(path)?;
    parts.iter().try_for_each(|part| temporary.as_file_mut().write_all(part))?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// The file that a save may replace, and a temporary one beside it.
fn prepare(path: &Path) -> io::Result<(PathBuf, NamedTempFile)> {
    // A rename would replace a link, rather than the file that it leads to.
    let path = match fs::canonicalize(path) {
        Ok(old) => check_replaceable(&old).map(|()| old)?,
        Err(error) if error.kind() == ErrorKind::NotFound => path.to_owned(),
        Err(error) => return Err(error),
    };
    let ends_in =
        |name: &OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    let (Some(folder), true) = (path.parent(), path.file_name().is_some_and(ends_in)) else {
        return Err(io::Error::other("it names a folder"));
    };
    // The crate's own way to create it would let only its owner read the save.
    let temporary = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    Ok((path, temporary))
}

/// A slip such as `--save rooms.map` must not destroy the map.
fn check_replaceable(path: &Path) -> io::Result<()> {
    if !path.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let file = File::options().read(true).write(true).open(path)?;
    let is_named_as_save = path.extension().is_some_and(|end| end == "sav" || end == "save");
    if is_named_as_save || MAGIC.starts_with(&read_up_to(&file, MAGIC.len() as u64)?) {
        Ok(())
    } else {
        Err(io::Error::other("the file exists and is not a saved battle"))
    }
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::in_file(path.display(), format!("cannot write it: {error}"))
}
