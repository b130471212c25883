//! A typed reply, from which both the text and the JSON are written.

use std::fmt::Display;
use std::iter;

use crate::game::notation::coords::Coords;
use crate::game::{Cell, Move};
use crate::protocol::options::{Format, Style};
use crate::text::escaped;

/// What a field holds.
#[derive(Clone)]
pub enum Value {
    /// Nothing in the text, and `true` in JSON.
    Flag,
    Integer(i128),
    /// A number, and its digits after the point.
    Decimal(f64, usize),
    Text(String),
    Move(Move),
    List(Vec<Value>),
    Object(Vec<Field>),
    /// A value that the text writes in its own way.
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
            Self::Integer(number) => number.to_string(),
            Self::Decimal(number, digits) => format!("{number:.digits$}"),
            Self::Text(text) | Self::Written(text, _) => escaped(text),
            Self::Move(Move::Stone(cell)) => coords.word(*cell),
            Self::Move(Move::Pass) => Move::Pass.to_string(),
            Self::List(items) => words(items.iter().map(|item| item.as_text(coords))),
            Self::Object(fields) => text_line(fields, coords),
        }
    }

    pub fn as_json(&self, coords: Coords) -> String {
        match self {
            Self::Flag => "true".to_owned(),
            Self::Integer(_) | Self::Decimal(..) => self.as_text(coords),
            Self::Text(text) => json_string(text),
            Self::Move(Move::Stone(cell)) if !coords.has_names() => {
                format!("[{}]", coords.word(*cell))
            }
            Self::Move(_) => json_string(&self.as_text(coords)),
            Self::List(items) => format!(
                "[{}]",
                Vec::from_iter(items.iter().map(|item| item.as_json(coords))).join(",")
            ),
            Self::Object(fields) => format!(
                "{{{}}}",
                Vec::from_iter(fields.iter().map(|field| field.as_json(coords))).join(",")
            ),
            Self::Written(_, value) => value.as_json(coords),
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
    /// Whether the text has the key too.
    is_labelled: bool,
    value: Value,
}

/// A field that the text writes after its key.
pub fn field(key: &'static str, value: impl Into<Value>) -> Field {
    Field { key, is_labelled: true, value: value.into() }
}

/// A field whose key only JSON has.
pub fn bare(key: &'static str, value: impl Into<Value>) -> Field {
    Field { is_labelled: false, ..field(key, value) }
}

impl Field {
    /// A line of progress, which stands before the closing one.
    pub fn progress(self, style: Style) -> String {
        let line = Value::Object(vec![self]);
        match style.format {
            Format::Text => line.as_text(style.coords),
            Format::Json => line.as_json(style.coords),
        }
    }

    fn as_json(&self, coords: Coords) -> String {
        format!("\"{}\":{}", self.key, self.value.as_json(coords))
    }
}

/// All that a reply says besides its progress.
#[derive(Default)]
pub struct Reply {
    lines: Vec<Vec<Field>>,
    /// The members of the closing object, in which the lines that share a key are gathered.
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

    /// Adds a line for each of `values`. JSON has them in an array, even if there are none.
    /// `kind` is [`field`] or [`bare`].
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

    /// Adds a line for each of `fields`, after `key`. JSON has them in an object.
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

    /// The lines of text without an `ok`, or the closing object.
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

/// It also escapes what JSON allows, but some readers take for the end of a line.
pub fn json_string(text: &str) -> String {
    let safe = |typed: char| match typed {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' => format!("\\u{:04x}", u32::from(typed)),
        _ => typed.into(),
    };
    serde_json::Value::from(text).to_string().chars().map(safe).collect()
}
