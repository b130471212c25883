//! The command `book`.

use super::command::BookCommand;
use super::error::{Error, ErrorCode};
use super::replies;
use super::reply::{Reply, Value, bare, field};
use super::session::NativeSession;
use crate::book::{BookGame, BookValue, Claimed, Knowledge, KnownMove};
use crate::game::{Color, Game};

impl NativeSession {
    pub(super) fn book(&mut self, command: BookCommand) -> Result<Reply, Error> {
        let no_book = || ErrorCode::BadOption.because("no book is open; use set book FILE");
        let (book, reply) = (self.engine.book().ok_or_else(no_book)?, Reply::default());
        let position = self.engine.game().map(Game::position);
        Ok(match command {
            BookCommand::Moves => knowledge(book.lookup(position.clone()?)?, position?.turn()),
            BookCommand::Games => {
                reply.with_each(field, "game", book.games(position?)?.into_iter().map(game))
            }
            BookCommand::Forget => book.forget(position?).map(|()| reply)?,
            BookCommand::ForgetAll => book.forget_all(position?).map(|()| reply)?,
            BookCommand::Load(id) => {
                let record = book.game(id)?;
                let notes = replies::notes(&record.notes);
                self.engine.start_game(record.game.clone());
                self.begin(record, None);
                notes
            }
        })
    }
}

fn knowledge(Knowledge { moves, comment, labels, .. }: Knowledge, turn: Color) -> Reply {
    Reply::default()
        .with_each(field, "book", moves.iter().map(|known| known_move(known, turn)))
        .with_some("comment", (!comment.is_empty()).then_some(Value::Text(comment)))
        .with_each(field, "label", labels.into_iter().map(replies::label))
}

fn known_move(known: &KnownMove, turn: Color) -> Value {
    let mut fields = vec![bare("cell", known.cell)];
    fields.extend(known.value.map(|value| field("score", replies::score(value.score()))));
    fields.extend(known.value.and_then(BookValue::nodes).map(|nodes| field("nodes", nodes)));
    fields.extend(known.claimed.map(|claimed| field("claimed", claim(claimed))));
    if known.tally.games > 0 {
        let [wins, draws, losses] = known.tally.results(turn);
        let counts =
            [("games", known.tally.games), ("wins", wins), ("draws", draws), ("losses", losses)];
        fields.extend(counts.map(|(key, count)| field(key, count)));
    }
    Value::Object(fields)
}

fn claim(claimed: Claimed) -> Value {
    match claimed {
        Claimed::Win => Value::text("win"),
        Claimed::Loss => Value::text("loss"),
        Claimed::Draw => Value::text("draw"),
        Claimed::Cp(centipawns) => Value::object([field("cp", centipawns)]),
    }
}

fn game(BookGame { id, names: [black, white], event, date, result }: BookGame) -> Value {
    let texts = [("black", black), ("white", white), ("event", event), ("date", date)];
    let texts = texts.into_iter().filter_map(|(key, text)| Some(replies::quoted(key, text?)));
    let result = result.map(|result| field("result", Value::text(result)));
    Value::object([bare("id", id)].into_iter().chain(result).chain(texts))
}
