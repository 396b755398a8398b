//! Reads one JSON object entry by entry, building only the requested values.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::{Value, value::RawValue};

use super::splitter::JsonSplitter;
use crate::corpus::{limits, location::RecordResult, records::RecordSplitter};
use crate::error::CorpusError;

/// The value of the entry being visited. Exactly one method must be called.
pub trait Entry {
    fn read_string(&mut self) -> RecordResult<String>;

    fn read_raw(&mut self) -> RecordResult<&str>;

    /// A string's content, nothing for null, and any other value as written.
    fn read_text(&mut self) -> RecordResult<String> {
        match self.read_raw()? {
            "null" => Ok(String::new()),
            raw if raw.starts_with('"') => parse_string(raw),
            raw => Ok(raw.to_owned()),
        }
    }

    fn read_value(&mut self, is_exact: bool) -> RecordResult<Value> {
        parse_value(self.read_raw()?, is_exact)
    }
}

/// A number that would lose precision becomes a string if it is an integer or `is_exact` is set.
pub fn parse_value(raw: &str, is_exact: bool) -> RecordResult<Value> {
    if raw.starts_with('"') {
        return parse_string(raw).map(Value::String);
    }
    limits::check_value_size(raw.len())?;
    let is_integer = raw.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    match serde_json::from_str(raw) {
        Ok(Value::Number(number)) if number.is_f64() && (is_exact || is_integer) => Ok(raw.into()),
        Err(_) if is_integer => Ok(raw.into()),
        // A nested string may have an unpaired surrogate.
        Err(_) if raw.starts_with('{') => {
            let mut fields = serde_json::Map::new();
            visit_object(raw, |key, entry| {
                entry.read_value(false).map(|value| _ = fields.insert(key.to_owned(), value))
            })?;
            Ok(fields.into())
        }
        parsed => parsed.map_err(to_syntax_error),
    }
}

/// Calls `visit` with each key and value of the object that is all of `json`.
pub fn visit_object(
    json: &str,
    visit: impl FnMut(&str, &mut dyn Entry) -> RecordResult<()>,
) -> RecordResult<()> {
    if !json.trim_start().starts_with('{') {
        return Err(CorpusError::NotJsonObject);
    }
    let mut deserializer = serde_json::Deserializer::from_str(json);
    let mut visit_error = None;
    let result = deserializer.deserialize_map(ObjectVisitor { visit, error: &mut visit_error });
    let result = result.and_then(|()| deserializer.end());
    result.map_err(|error| visit_error.unwrap_or_else(|| to_syntax_error(error)))
}

pub fn parse_string(json: &str) -> RecordResult<String> {
    serde_json::from_str(json).map(|LossyString(text)| text.into_owned()).map_err(to_syntax_error)
}

fn to_syntax_error(error: impl fmt::Display) -> CorpusError {
    // serde_json counts lines from the start of the record, not of the file.
    let message = error.to_string().replace(" at line 1 column ", " at column ");
    CorpusError::InvalidJson { reason: message.split(" at line ").next().unwrap_or_default().to_owned() }
}

struct ObjectVisitor<'a, F> {
    visit: F,
    /// Receives the error of `visit`, since serde can carry only a message.
    error: &'a mut Option<CorpusError>,
}

impl<'de, F: FnMut(&str, &mut dyn Entry) -> RecordResult<()>> Visitor<'de> for ObjectVisitor<'_, F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, map: A) -> Result<(), A::Error> {
        let mut entry = MapEntry(map, PhantomData);
        let mut count = 0;
        while let Some(LossyString(key)) = entry.0.next_key()? {
            count += 1;
            let result = limits::check_column_count(count).and_then(|()| (self.visit)(&key, &mut entry));
            if let Err(error) = result {
                *self.error = Some(error);
                return Err(de::Error::custom("the visitor failed"));
            }
        }
        Ok(())
    }
}

struct MapEntry<'de, A>(A, PhantomData<&'de str>);

impl<'de, A: MapAccess<'de>> Entry for MapEntry<'de, A> {
    fn read_string(&mut self) -> RecordResult<String> {
        self.0.next_value().map(|LossyString(text)| text.into_owned()).map_err(to_syntax_error)
    }

    fn read_raw(&mut self) -> RecordResult<&str> {
        let raw = self.0.next_value::<&RawValue>().map_err(to_syntax_error)?.get();
        // serde_json skips any depth without recursion, so the depth limit is checked here.
        if raw.len() > 2 * limits::MAX_NESTING_DEPTH && raw.starts_with(['[', '{']) {
            JsonSplitter::new(false).find_end(raw.as_bytes())?;
        }
        Ok(raw)
    }
}

/// A string that may contain an unpaired surrogate, as when a post is truncated inside an emoji.
/// serde_json accepts those only as bytes.
struct LossyString<'de>(Cow<'de, str>);

impl<'de> Deserialize<'de> for LossyString<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(LossyStringVisitor).map(LossyString)
    }
}

struct LossyStringVisitor;

impl<'de> Visitor<'de> for LossyStringVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(encoding_rs::UTF_8.decode_without_bom_handling(bytes).0)
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(encoding_rs::UTF_8.decode_without_bom_handling(bytes).0.into_owned().into())
    }
}
