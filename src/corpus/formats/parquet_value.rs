//! Converts a Parquet value by its logical type, some of which the crate's row reader ignores.

use parquet::basic::{LogicalType, TimeUnit};
use parquet::record::Field;
use parquet::schema::types::Type;
use serde_json::Value;

use crate::corpus::cell::format_cell;

const NANOS_PER_MICRO: i64 = 1000;
const UTC_SUFFIX: &str = " +00:00";
/// The byte offsets of the hyphens in a UUID.
const UUID_HYPHEN_OFFSETS: [usize; 4] = [4, 6, 8, 10];

pub fn convert_field(field: Field, field_type: &Type) -> Value {
    match (field, field_type.get_basic_info().logical_type_ref()) {
        (Field::Null, _) => Value::Null,
        (Field::ListInternal(list), _) => {
            let element_type = find_element_type(field_type);
            list.elements().iter().map(|element| convert_field(element.clone(), element_type)).collect()
        }
        (Field::Group(row), _) => {
            let convert_entry =
                |(index, (key, field))| (key, convert_field(field, get_child(field_type, index)));
            row.into_columns().into_iter().enumerate().map(convert_entry).collect()
        }
        (Field::MapInternal(map), _) => {
            let entry_type = get_child(field_type, 0);
            let convert_entry = |(key, field): &(Field, Field)| {
                let key = convert_field(key.clone(), get_child(entry_type, 0));
                (format_cell(&key).into_owned(), convert_field(field.clone(), get_child(entry_type, 1)))
            };
            map.entries().iter().map(convert_entry).collect()
        }
        (Field::Long(nanos), Some(LogicalType::Time(time))) if time.unit == TimeUnit::NANOS => {
            format!("{}{:03}", Field::TimeMicros(nanos / NANOS_PER_MICRO), nanos % NANOS_PER_MICRO).into()
        }
        (field, Some(LogicalType::Timestamp(timestamp))) => {
            let suffix = if timestamp.is_adjusted_to_u_t_c { UTC_SUFFIX } else { "" };
            (format_timestamp(&field) + suffix).into()
        }
        (Field::Bytes(bytes), Some(LogicalType::Uuid)) => {
            format_hex(bytes.data(), &UUID_HYPHEN_OFFSETS).into()
        }
        (field, _) => convert_scalar(field),
    }
}

fn convert_scalar(field: Field) -> Value {
    // Widening 0.1f32 would give 0.10000000149011612.
    let widen = |number: f32| number.to_string().parse::<f64>().map_or(Value::Null, Value::from);
    match field {
        Field::Str(text) => text.into(),
        Field::Bool(flag) => flag.into(),
        Field::Byte(number) => number.into(),
        Field::Short(number) => number.into(),
        Field::Int(number) => number.into(),
        Field::Long(number) => number.into(),
        Field::UByte(number) => number.into(),
        Field::UShort(number) => number.into(),
        Field::UInt(number) => number.into(),
        Field::ULong(number) => number.into(),
        Field::Float16(number) => widen(number.to_f32()),
        Field::Float(number) => widen(number),
        Field::Double(number) => number.into(),
        // Older writers store text as untyped bytes.
        Field::Bytes(bytes) => {
            str::from_utf8(bytes.data()).map_or_else(|_| format_hex(bytes.data(), &[]).into(), Value::from)
        }
        // A decimal with no fraction prints as "7.".
        other => other.to_string().trim_end_matches('.').into(),
    }
}

/// Without a time zone. A `Long` is in nanoseconds.
fn format_timestamp(field: &Field) -> String {
    match *field {
        Field::Long(nanos) => {
            let micros = format_timestamp(&Field::TimestampMicros(nanos.div_euclid(NANOS_PER_MICRO)));
            format!("{micros}{:03}", nanos.rem_euclid(NANOS_PER_MICRO))
        }
        _ => field.to_string().trim_end_matches(UTC_SUFFIX).to_owned(),
    }
}

fn format_hex(bytes: &[u8], hyphen_offsets: &[usize]) -> String {
    let format_byte =
        |(offset, byte)| format!("{}{byte:02x}", if hyphen_offsets.contains(&offset) { "-" } else { "" });
    bytes.iter().enumerate().map(format_byte).collect()
}

/// A type without such a child stands for it, as a repeated primitive does for its elements.
fn get_child(parent: &Type, index: usize) -> &Type {
    if parent.is_group() { parent.get_fields().get(index).map_or(parent, |child| &**child) } else { parent }
}

/// A standard list has three levels: the list, a repeated group of one field, and the element.
fn find_element_type(list: &Type) -> &Type {
    let repeated = get_child(list, 0);
    if repeated.is_group() && repeated.get_fields().len() == 1 { get_child(repeated, 0) } else { repeated }
}
