//! A round trip through any two formats changes only what was reported as omitted.

use std::collections::BTreeSet;

use inarow::RecordFormat::*;
use inarow::{
    Action, Cell, Collection, Color, Ending, Game, GameResult, Move, Omission, Outcome, Record,
    RecordFormat, Selection,
};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use crate::program::Folder;

const FORMATS: [RecordFormat; 9] =
    [Sgf, Psq, MoveString, ChessMoveString, RenLib, PlayOk, Rif, Sav, Pos];
const GAMES: [&str; 8] = [
    "gomoku",
    "standard",
    "renju",
    "caro",
    "standard opening swap2",
    "renju opening pro",
    "9 9 5 standard",
    "4 6 3",
];
const TEXTS: [&str; 12] = [
    "Ann",
    "?",
    "1",
    "a \"b\" \\ [c]",
    "<&>",
    "(;B[aa])",
    "Žofie 天元",
    "x.zip",
    "\nbody",
    "title\n",
    "two\n\nlines",
    "homo-",
];
const FACTS: [&str; 12] = [
    "EV[Cup \\] 1]",
    "EV[two\nlines]",
    "RO[3]",
    "DT[2026-01-05]",
    "DT[2026-01]",
    "DT[2026-01-05,06]",
    "TM[600]",
    "TM[1.5]",
    "BR[1500]",
    "GC[a\nb]",
    "KX[Time:12:00]",
    "XY[1][2]",
];

fn random_game(rng: &mut Generator) -> Game {
    let mut game: Game = GAMES.choose(rng).unwrap().parse().unwrap();
    let has_passes = rng.random_ratio(1, 5);
    // Crowded stones often make five.
    let near = |cell: &Cell| cell.row().abs_diff(7).max(cell.col().abs_diff(7)) <= 3;
    for _ in 0..rng.random_range(0..50) {
        let (legal, color) =
            (game.legal_moves(), *[Color::Black, Color::White].choose(rng).unwrap());
        let cell = legal.iter().copied().filter(near).choose(rng).or(legal.first().copied());
        let pass = (has_passes && rng.random_ratio(1, 8)).then_some(Action::Move(Move::Pass));
        let choice = (legal.is_empty() || rng.random()).then_some(Action::Choose(color));
        [choice, pass, cell.map(Action::from)]
            .iter()
            .flatten()
            .any(|action| game.act(action).is_ok());
    }
    game
}

fn random_record(rng: &mut Generator) -> Record {
    let game = random_game(rng);
    let mut text = String::from_utf8(Record::new(game).to_bytes(Sgf).unwrap()).unwrap();
    let comment = TEXTS.choose(rng).unwrap().replace('\\', "\\\\").replace(']', "\\]");
    let at_end = [&format!("C[{comment}]"), "LB[aa:A]", "MA[ab]", "KT[25]"];
    let at_end = String::from_iter(at_end.into_iter().filter(|_| rng.random_ratio(1, 6)));
    let facts = [FACTS.choose(rng).unwrap(), ""].choose(rng).unwrap().to_string();
    text = text.replacen("SZ[", &(facts + "SZ["), 1);
    text.insert_str(text.rfind(')').unwrap(), &at_end);

    let mut record = Record::from_bytes(text.as_bytes(), Selection::default()).unwrap();
    let mut name = || TEXTS[..8].choose(rng).filter(|_| rng.random()).map(|name| name.to_string());
    record.names = [name(), name()];
    if rng.random() {
        let winner = *[Color::Black, Color::White].choose(rng).unwrap();
        let endings = [Ending::Foul, Ending::Time, Ending::Resignation, Ending::Forfeit];
        let results = [
            GameResult::win(winner, *endings.choose(rng).unwrap()),
            Outcome::Win(winner).into(),
            Outcome::Draw.into(),
        ];
        record.result = results.choose(rng).copied();
    }
    // The moves taken back become a variation.
    (0..3).filter(|_| rng.random_ratio(1, 12)).for_each(|_| _ = record.game.take_back());
    record
}

/// The sorted `NAME[value]` pairs of the SGF properties that satisfy `is_wanted`.
fn values(record: &Record, is_wanted: impl Fn(&str) -> bool) -> String {
    let text = String::from_utf8(record.to_bytes(Sgf).unwrap())
        .unwrap()
        .replace("\\\\", "/")
        .replace("\\]", "}");
    let (mut found, mut name) = (Vec::new(), "");
    for (before, value) in text.split(']').filter_map(|part| part.split_once('[')) {
        name = Some(before.trim_start_matches(['(', ')', ';', '\n']))
            .filter(|it| !it.is_empty())
            .unwrap_or(name);
        found.extend(is_wanted(name).then(|| format!("{name}[{value}]")));
    }
    found.sort();
    found.concat()
}

/// Each aspect of a record, keyed by the omission that would excuse a change in it.
fn aspects(record: &Record) -> [(Omission, String); 8] {
    let described = [
        "GM", "FF", "CA", "SZ", "KR", "RU", "KP", "KD", "KC", "KE", "PB", "PW", "RE", "B", "W", "C",
    ];
    let outcome = record.result.map(|result| result.outcome).or(record.game.outcome());
    let ending =
        record.result.and_then(|result| result.ending).filter(|&ending| ending != Ending::Five);
    let decisions =
        Vec::from_iter(record.game.actions().filter(|action| action.played().is_none()));
    [
        (Omission::Names, format!("{:?}", record.names)),
        (Omission::Variations, values(record, |name| matches!(name, "B" | "W"))),
        (Omission::Comments, values(record, |name| name == "C")),
        (Omission::Properties, values(record, |name| !described.contains(&name))),
        (Omission::Rule, record.game.rules().to_string()),
        (Omission::Opening, format!("{:?} {decisions:?}", record.game.opening_rule())),
        (Omission::Result, format!("{outcome:?}")),
        (Omission::Ending, format!("{ending:?}")),
    ]
}

/// `None` if the format refuses the game.
fn through(
    record: &Record,
    format: RecordFormat,
    omitted: &mut BTreeSet<Omission>,
) -> Option<Record> {
    let (bytes, omissions) = (record.to_bytes(format).ok()?, record.omissions(format));
    let mut selection = Selection::default();
    selection.rows_from_bottom = format == ChessMoveString;
    // After this omission, a user would give the rules when loading.
    if omissions.contains(&Omission::Rule) {
        (selection.rule, selection.default_rules) =
            (Some(record.game.rules().rule()), Some(record.game.rules()));
    }
    omitted.extend(omissions);
    Some(Record::from_bytes(&bytes, selection).unwrap())
}

#[test]
fn a_round_trip_loses_only_the_reported_omissions() {
    let (mut rng, mut pairs, mut changed) =
        (Generator::seed_from_u64(1), BTreeSet::new(), BTreeSet::new());
    for _ in 0..300 {
        let record = random_record(&mut rng);
        let before = aspects(&record);
        let halfway = FORMATS.map(|format| {
            let mut omitted = BTreeSet::new();
            through(&record, format, &mut omitted).map(|record| (record, omitted))
        });
        for (first, second) in
            (0..FORMATS.len().pow(2)).map(|pair| (pair / FORMATS.len(), pair % FORMATS.len()))
        {
            let Some((halfway, omitted)) = &halfway[first] else { continue };
            let mut omitted = omitted.clone();
            let Some(back) = through(halfway, FORMATS[second], &mut omitted) else { continue };
            pairs.insert((first, second));
            let context = || {
                format!(
                    "{:?} {:?} {omitted:?}\n{before:#?}\n{:#?}",
                    FORMATS[first],
                    FORMATS[second],
                    aspects(&back)
                )
            };
            assert_eq!(back.game.history(), record.game.history(), "{}", context());
            for ((omission, was), (_, is)) in before.iter().zip(aspects(&back)) {
                let is_excused = omitted.contains(omission)
                    || *omission == Omission::Ending && omitted.contains(&Omission::Result)
                    // Dropping a variation also drops its annotations.
                    || matches!(omission, Omission::Comments | Omission::Properties) && omitted.contains(&Omission::Variations);
                assert!(*was == is || is_excused, "{omission}: {}", context());
                changed.extend((*was != is).then_some(*omission));
            }
        }
    }
    assert_eq!((pairs.len(), changed.len()), (FORMATS.len().pow(2), 7));
}

#[test]
fn every_game_of_a_file_survives_a_round_trip_through_any_two_formats() {
    let (folder, mut rng) = (Folder::new(), Generator::seed_from_u64(2));
    for longest in [1, 2, 9] {
        let random_game = |_| {
            let mut game = Game::new("standard".parse().unwrap());
            for _ in 0..rng.random_range(0..=longest) {
                game.play(*game.legal_moves().choose(&mut rng).unwrap()).unwrap();
            }
            game
        };
        let games = Vec::from_iter((0..6).map(random_game));
        folder.write(
            "start",
            Vec::from_iter(
                games.iter().flat_map(|game| Record::new(game.clone()).to_bytes(Sgf).unwrap()),
            ),
        );
        for first in ["a.sgf", "a.txt", "a.pgn", "a.rif"] {
            assert_eq!(folder.run(&["convert", "start", first], "").0, 0);
            for second in ["b.sgf", "b.txt", "b.pgn", "b.rif"] {
                assert_eq!(folder.run(&["convert", first, second], "").0, 0);
                let back =
                    Collection::from_bytes(folder.read(second).as_bytes(), Selection::default())
                        .unwrap();
                let moves =
                    Vec::from_iter(back.iter().map(|record| record.unwrap().game.moves().to_vec()));
                assert_eq!(
                    moves,
                    Vec::from_iter(games.iter().map(Game::moves)),
                    "{first} {second}"
                );
            }
        }
    }
}
