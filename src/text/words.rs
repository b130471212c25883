//! Words and numbers as people type them. Each parser skips the separators before its token.

use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while, take_while1};
use nom::character::complete::{digit1, one_of, satisfy};
use nom::combinator::{all_consuming, not, opt, verify};
use nom::error::Error;
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

/// Folds case, full-width forms and typographic punctuation to ASCII.
fn fold(typed: char) -> char {
    let plain = match typed {
        '\u{ff01}'..='\u{ff5e}' => char::from((typed as u32 - 0xfee0) as u8),
        '\u{2212}' | '\u{2010}' | '\u{2011}' | '\u{2013}' => '-',
        '\u{3001}' => ',',
        '\u{201c}' | '\u{201d}' => '"',
        _ => typed,
    };
    plain.to_ascii_lowercase()
}

/// Separators are whitespace, commas and invisible marks: the zero-width space, the byte-order mark
/// and the DOS end-of-file mark.
fn is_separator(typed: char) -> bool {
    typed.is_whitespace() || matches!(fold(typed), ',' | '\u{200b}' | '\u{feff}' | '\u{1a}')
}

fn ends_word(typed: char) -> bool {
    is_separator(typed) || matches!(fold(typed), '(' | ')' | '[' | ']')
}

pub fn separators(input: &str) -> IResult<&str, &str> {
    take_while(is_separator).parse(input)
}

/// Any word, folded to lower-case ASCII where possible.
pub fn word(input: &str) -> IResult<&str, String> {
    let typed = preceded(separators, take_while1(|typed| !ends_word(typed)));
    typed.map(|typed: &str| typed.chars().map(fold).collect()).parse(input)
}

pub fn keyword<'a>(
    name: &'static str,
) -> impl Parser<&'a str, Output = (), Error = Error<&'a str>> {
    verify(word, move |word: &str| word == name).map(drop)
}

/// An integer. One too large for `i128` saturates, so range checks still reject it.
pub fn integer(input: &str) -> IResult<&str, i128> {
    let value = |word: String| {
        let parsed: IResult<&str, _> = all_consuming((opt(one_of("+-")), digit1)).parse(&word);
        let (_, (sign, digits)) = parsed.ok()?;
        let magnitude = digits.parse().unwrap_or(i128::MAX);
        Some(if sign == Some('-') { -magnitude } else { magnitude })
    };
    word.map_opt(value).parse(input)
}

/// A path, with its case preserved: either in quotes, or up to the next space.
pub fn path(input: &str) -> IResult<&str, &str> {
    let is_quote = |typed| fold(typed) == '"';
    let quoted = delimited(satisfy(is_quote), take_till1(is_quote), satisfy(is_quote));
    let bare = preceded(not(satisfy(is_quote)), take_till1(char::is_whitespace));
    let bare = bare.map(|path: &str| path.trim_end_matches(is_separator));
    preceded(separators, alt((quoted, bare))).parse(input)
}

/// Quoted text, in which a doubled quote stands for one. Typographic quotes need no doubling inside
/// plain quotes.
pub fn quoted_text(input: &str) -> IResult<&str, String> {
    let (rest, opening) = preceded(separators, satisfy(|typed| fold(typed) == '"')).parse(input)?;
    let is_quote = move |typed| typed == '"' || opening != '"' && fold(typed) == '"';
    let character = alt((
        satisfy(move |typed| !is_quote(typed)),
        preceded(satisfy(is_quote), satisfy(is_quote)),
    ));
    terminated(many0(character), satisfy(is_quote)).map(String::from_iter).parse(rest)
}

/// `inner` in round or square brackets.
pub fn bracketed<'a, T>(
    inner: impl Parser<&'a str, Output = T, Error = Error<&'a str>>,
) -> impl Parser<&'a str, Output = T, Error = Error<&'a str>> {
    let bracket =
        |kinds: [char; 2]| preceded(separators, satisfy(move |typed| kinds.contains(&fold(typed))));
    delimited(bracket(['(', '[']), inner, bracket([')', ']']))
}

/// Runs `parser`, and returns its output if only separators remain after it.
pub fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = Error<&'a str>>,
    input: &'a str,
) -> Option<T> {
    let parsed = all_consuming(terminated(parser, separators)).parse(input);
    parsed.ok().map(|(_, value)| value)
}

/// Concatenates the words of `text`, as for a move string. `None` if `text` contains brackets.
#[cfg(feature = "cli")]
pub fn run_together(text: &str) -> Option<String> {
    whole(many0(word), text).map(|words| words.concat())
}

pub fn is_blank(text: &str) -> bool {
    text.chars().all(is_separator)
}

/// `line` without its comment, which starts at a `#` that begins a word outside quotes.
pub fn without_comment(line: &str) -> &str {
    let (mut previous, mut opening) = (' ', None);
    for (index, typed) in line.char_indices() {
        match (fold(typed), opening) {
            ('#', None) if ends_word(previous) => return &line[..index],
            ('"', None) if ends_word(previous) || fold(previous) == '"' => opening = Some(typed),
            ('"', Some(quote)) if typed == '"' || quote != '"' || !line[index..].contains('"') => {
                opening = None
            }
            _ => {}
        }
        previous = typed;
    }
    line
}

/// Splits a command into its name, in lower case, and the rest.
pub fn split_name(text: &str) -> (String, &str) {
    word(text).map_or_else(|_| (text.trim().to_owned(), ""), |(rest, name)| (name, rest))
}

/// Converts `number` to a count. It saturates, so range checks still reject one that does not fit.
pub fn count(number: i128) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}
