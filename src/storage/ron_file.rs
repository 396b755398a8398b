//! RON files that users may edit: errors give the line and column.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use ron::extensions::Extensions;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::atomic_file::{ensure_replaceable, write_atomically};
use super::comments::copy_comments;
use crate::error::StorageError;
use crate::{Error, Result};

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_DEPTH: usize = 64;

/// A `version` field that is written as `CURRENT` and accepts `OLDEST..=CURRENT`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Version<const CURRENT: u32, const OLDEST: u32 = 1>;

impl<const CURRENT: u32, const OLDEST: u32> Serialize for Version<CURRENT, OLDEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(CURRENT)
    }
}

impl<'de, const CURRENT: u32, const OLDEST: u32> Deserialize<'de> for Version<CURRENT, OLDEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let found = u32::deserialize(deserializer)?;
        let limit = match found {
            _ if found > CURRENT => format!("up to version {CURRENT}, so a newer tdcs may have written it"),
            _ if found < OLDEST => format!("version {OLDEST} and later"),
            _ => return Ok(Self),
        };
        Err(D::Error::custom(format!("the file has version {found}, and this tdcs reads {limit}")))
    }
}

/// For `deserialize_with`: rejects `NaN` and `inf`, which RON allows.
pub fn deserialize_finite<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    match f32::deserialize(deserializer)? {
        number if number.is_finite() => Ok(number),
        number => Err(D::Error::custom(format!("{number} is not a finite number"))),
    }
}

pub fn deserialize_positive<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    let number = deserialize_finite(deserializer)?;
    if number > 0.0 { Ok(number) } else { Err(D::Error::custom(format!("{number} is not above 0"))) }
}

fn build_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).with_recursion_limit(MAX_DEPTH)
}

/// `value` as indented RON, preceded by its type's name, which distinguishes a session from a topic.
pub fn to_text<T: Serialize>(value: &T) -> String {
    let config = ron::ser::PrettyConfig::new().new_line("\n").struct_names(true).escape_strings(false);
    build_options().to_string_pretty(value, config).expect("RON can represent every stored type") + "\n"
}

/// Parses `text`. Errors are located at `path`.
pub fn from_text<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    if text.trim().is_empty() {
        return Err(Error::located(path.display(), StorageError::EmptyFile));
    }
    build_options().from_str(text).map_err(|error| {
        let start = error.span.start;
        let cause = match error.code {
            ron::Error::ExpectedDifferentStructName { expected, found } if start.col == 1 => {
                StorageError::WrongRonType { expected, found }
            }
            ron::Error::ExceededRecursionLimit => StorageError::NestingTooDeep { max_depth: MAX_DEPTH },
            code if let Some(character) = find_confusable(text, error.span.end) => {
                StorageError::ConfusableCharacter { message: code.to_string(), character }
            }
            code => StorageError::RonSyntax { message: code.to_string() },
        };
        Error::located(format!("{}, line {}, column {}", path.display(), start.line, start.col), cause)
    })
}

/// A curly quote or non-ASCII space at `position`: editors insert them, and they are hard to see.
fn find_confusable(text: &str, position: ron::error::Position) -> Option<char> {
    let line = text.lines().nth(position.line.saturating_sub(1))?;
    let mut nearby = line.chars().skip(position.col.saturating_sub(2)).take(2);
    nearby
        .find(|&character| "“”„‘’".contains(character) || character.is_whitespace() && !character.is_ascii())
}

pub fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(Error::from_io(path))?;
    let byte_count = file.metadata().map_or(0, |metadata| metadata.len().min(MAX_FILE_BYTES));
    let mut text = String::with_capacity(byte_count as usize + 1);
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let cause = match decoder.take(MAX_FILE_BYTES + 1).read_to_string(&mut text) {
        Ok(byte_count) if byte_count as u64 <= MAX_FILE_BYTES => return Ok(text),
        Ok(_) => StorageError::FileTooLarge { max_megabytes: MAX_FILE_BYTES >> 20 },
        Err(error) if error.kind() == ErrorKind::InvalidData => StorageError::NotUnicode,
        Err(error) => return Err(Error::from_io(path)(error)),
    };
    Err(Error::located(path.display(), cause))
}

pub fn load<T: DeserializeOwned>(path: &Path) -> Result<T> {
    from_text(&read_text(path)?, path)
}

/// Writes `value` atomically. An existing file is replaced only if it loads as a `T`, and its comments are kept.
pub fn save<T: Serialize + DeserializeOwned>(path: &Path, value: &T) -> Result<()> {
    ensure_replaceable(path, || load::<T>(path).map(drop))?;
    let old_text = path.is_file().then(|| read_text(path)).transpose()?.unwrap_or_default();
    write_atomically(path, copy_comments(&old_text, to_text(value)).as_bytes())
}

#[cfg(test)]
#[path = "../../tests/unit/ron_file.rs"]
mod tests;
