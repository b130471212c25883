//! A typed reply, which is rendered as text or as JSON.

use std::fmt::Display;
use std::iter;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::game::notation::coords::Coords;
use crate::game::{Cell, Move};
use crate::protocol::options::{Format, Style};
use crate::text::escaped;

/// The value of a [`Field`].
#[derive(Clone)]
pub enum Value {
    /// Only the key in text, and `true` in JSON.
    Flag,
    Bool(bool),
    Integer(i128),
    /// A number, and how many decimal places to print.
    Decimal(f64, usize),
    Text(String),
    Move(Move),
    List(Vec<Value>),
    Object(Vec<Field>),
    /// A value with its own text form; JSON uses the inner value.
    Written(String, Box<Value>),
}

impl Value {
    pub fn text(text: impl Display) -> Self {
        Self::Text(text.to_string())
    }

    /// A number from 0 to 1.
    pub fn rate(rate: f64) -> Self {
        Self::Decimal(rate, 3)
    }

    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(T::into).collect())
    }

    pub fn object(fields: impl IntoIterator<Item = Field>) -> Self {
        Self::Object(fields.into_iter().collect())
    }

    pub fn written(self, text: impl Display) -> Self {
        Self::Written(text.to_string(), Box::new(self))
    }

    fn as_text(&self, coords: Coords) -> String {
        match self {
            Self::Flag => String::new(),
            Self::Bool(value) => value.to_string(),
            Self::Integer(number) => number.to_string(),
            Self::Decimal(number, digits) => format!("{number:.digits$}"),
            Self::Text(text) | Self::Written(text, _) => escaped(text),
            Self::Move(Move::Stone(cell)) => coords.word(*cell),
            Self::Move(Move::Pass) => Move::Pass.to_string(),
            Self::List(items) => words(items.iter().map(|item| item.as_text(coords))),
            Self::Object(fields) => text_line(fields, coords),
        }
    }

    /// The value as one line of JSON.
    pub fn as_json(&self, coords: Coords) -> String {
        let json = serde_json::to_string(&Json(self, coords)).expect("all keys are strings");
        // JSON allows these characters in strings, but some readers take them for line breaks.
        let escape = |character: char| match character {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' => {
                format!("\\u{:04x}", u32::from(character))
            }
            _ => character.into(),
        };
        json.chars().map(escape).collect()
    }
}

/// A value together with the notation for its cells.
struct Json<'a>(&'a Value, Coords);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let &Self(value, coords) = self;
        match value {
            Value::Flag => json.serialize_bool(true),
            Value::Bool(value) => json.serialize_bool(*value),
            Value::Integer(number) => json.serialize_i128(*number),
            // A raw value keeps the trailing zeros. NaN and infinity become `null`.
            Value::Decimal(..) => RawValue::from_string(value.as_text(coords)).ok().serialize(json),
            Value::Text(text) => json.serialize_str(text),
            Value::Move(Move::Stone(cell)) if !coords.has_names() => {
                json.collect_seq(coords.word(*cell).split(',').flat_map(str::parse::<usize>))
            }
            Value::Move(_) => json.serialize_str(&value.as_text(coords)),
            Value::List(items) => json.collect_seq(items.iter().map(|item| Self(item, coords))),
            Value::Object(fields) => {
                json.collect_map(fields.iter().map(|it| (it.key, Self(&it.value, coords))))
            }
            Value::Written(_, value) => Self(value, coords).serialize(json),
        }
    }
}

macro_rules! integers {
    ($($type:ty),+) => {$(
        impl From<$type> for Value {
            fn from(number: $type) -> Self {
                Self::Integer(number as i128)
            }
        }
    )+};
}

integers!(i32, u32, u64, u128, usize);

impl From<Move> for Value {
    fn from(played: Move) -> Self {
        Self::Move(played)
    }
}

impl From<Cell> for Value {
    fn from(cell: Cell) -> Self {
        Self::Move(Move::Stone(cell))
    }
}

/// A value and its key.
#[derive(Clone)]
pub struct Field {
    key: &'static str,
    /// Whether the text form includes the key.
    is_labelled: bool,
    value: Value,
}

/// A field whose text form is the key followed by the value.
pub fn field(key: &'static str, value: impl Into<Value>) -> Field {
    Field { key, is_labelled: true, value: value.into() }
}

/// A field whose text form is only the value.
pub fn bare(key: &'static str, value: impl Into<Value>) -> Field {
    Field { is_labelled: false, ..field(key, value) }
}

impl Field {
    /// Renders the field as a progress line, which is sent before the reply.
    pub fn progress(self, style: Style) -> String {
        let line = Value::Object(vec![self]);
        match style.format {
            Format::Text => line.as_text(style.coords),
            Format::Json => line.as_json(style.coords),
        }
    }
}

/// The reply to a command, apart from its progress lines.
#[derive(Default)]
pub struct Reply {
    lines: Vec<Vec<Field>>,
    /// The members of the JSON object, in which lines with the same key form one member.
    members: Vec<Field>,
}

impl Reply {
    /// Adds a line of one field.
    pub fn with(self, key: &'static str, value: impl Into<Value>) -> Self {
        self.with_line([field(key, value)])
    }

    pub fn with_some(self, key: &'static str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |reply, value| reply.with(key, value))
    }

    pub fn with_line(mut self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.lines.push(Vec::from_iter(fields));
        self.members.extend(self.lines.last().into_iter().flatten().cloned());
        self
    }

    /// Adds a line for each of `values`; in JSON, an array, even if it is empty. `kind` is
    /// [`field`] or [`bare`].
    pub fn with_each<T: Into<Value>>(
        mut self,
        kind: fn(&'static str, Value) -> Field,
        key: &'static str,
        values: impl IntoIterator<Item = T>,
    ) -> Self {
        let values = Vec::from_iter(values.into_iter().map(T::into));
        self.lines.extend(values.iter().map(|value| vec![kind(key, value.clone())]));
        match self.members.iter_mut().find(|member| member.key == key) {
            Some(Field { value: Value::List(earlier), .. }) => earlier.extend(values),
            _ => self.members.push(field(key, Value::List(values))),
        }
        self
    }

    /// Adds a line that starts with `key` for each of `fields`; in JSON, an object.
    pub fn with_keyed(
        mut self,
        key: &'static str,
        fields: impl IntoIterator<Item = Field>,
    ) -> Self {
        let fields = Vec::from_iter(fields);
        self.lines
            .extend(fields.iter().map(|each| vec![field(key, Value::object([each.clone()]))]));
        self.members.push(field(key, Value::Object(fields)));
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.lines.extend(other.lines);
        self.members.extend(other.members);
        self
    }

    /// The lines of text without the closing `ok`, or the one line of JSON.
    pub fn render(self, style: Style) -> Vec<String> {
        match style.format {
            Format::Text => self.lines.iter().map(|line| text_line(line, style.coords)).collect(),
            Format::Json => vec![
                Value::object(iter::once(field("ok", Value::Flag)).chain(self.members))
                    .as_json(style.coords),
            ],
        }
    }
}

fn text_line(fields: &[Field], coords: Coords) -> String {
    let written = |field: &Field| {
        [
            if field.is_labelled { field.key.to_owned() } else { String::new() },
            field.value.as_text(coords),
        ]
    };
    words(fields.iter().flat_map(written)).trim_end().to_owned()
}

fn words(words: impl Iterator<Item = String>) -> String {
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}
