//! Variations, comments and passes, in files.

use crate::program::Folder;

const ANNOTATED: &str = r"(;GM[4]SZ[9]EV[Club night]PB[Ann]C[A \] and a \\]XX[1][2]
;B[ee]C[two
lines]LB[dd:A](;W[ff]TR[ee];B[])(;W[dd]C[sharper](;B[cc])(;B[gg]BM[1])))";

fn run(folder: &Folder, script: &str) -> Vec<String> {
    let (status, output) = folder.run(&["--coords=names", "--strict"], script);
    assert_eq!(status, 0, "{output}");
    output
        .lines()
        .filter(|&line| line != "ok" && !line.starts_with("note "))
        .map(String::from)
        .collect()
}

fn annotated() -> Folder {
    let folder = Folder::new();
    folder.write("a.sgf", ANNOTATED);
    folder
}

#[test]
fn saving_keeps_everything_and_is_idempotent() {
    let folder = annotated();
    assert!(run(&folder, "load a.sgf\nsave b.sgf\nload b.sgf\nsave c.sgf").is_empty());
    let saved = folder.read("b.sgf");
    for part in [
        "EV[Club night]",
        r"C[A \] and a \\]",
        "XX[1][2]",
        "C[two\nlines]",
        "LB[dd:A]",
        "TR[ee]",
        "B[]",
        "B[cc]",
        "BM[1]",
    ] {
        assert!(saved.contains(part), "{part} in {saved}");
    }
    assert_eq!(folder.read("c.sgf"), saved);
}

#[test]
fn a_saved_file_opens_at_the_same_position_with_the_rest_of_the_tree() {
    let folder = annotated();
    for steps in ["undo 3", "undo 2", "undo 2\nmoves d4 g7", "undo 2\nmoves a1 pass", "move a1"] {
        let look = "status\nvariations\ncomment";
        let before = run(&folder, &format!("load a.sgf\n{steps}\nsave b.sgf\n{look}"));
        assert_eq!(run(&folder, &format!("load b.sgf\n{look}")), before, "{steps}");
        assert!(folder.read("b.sgf").contains("BM[1]"));
    }
    let lines = run(&folder, "load a.sgf moves 1\ncomment\nvariations");
    assert_eq!(lines, [r"comment two\nlines", "variation f6", "variation d4"]);
}

#[test]
fn another_format_says_what_it_leaves_out() {
    let lines = run(&annotated(), "load a.sgf\nsave b.txt\nundo\nsave b.psq\nload b.txt\nstatus");
    assert_eq!(
        lines[..2],
        ["omitted names variations comments properties", "omitted variations comments properties"]
    );
    assert!(lines.contains(&"moves e5 f6 pass".into()));
}

#[test]
fn promoting_deleting_and_labelling_change_nothing_else() {
    let folder = annotated();
    let edits =
        "undo 2\nmoves d4 g7\npromote\nundo 2\nmove f6\ndelete\nlabel a1 \"]:\"\nlabel d4 \"\"";
    let lines = run(&folder, &format!("load a.sgf\n{edits}\nsave b.sgf\nload b.sgf\ntree\nrecord"));
    let nodes = ["0 comment", "1 comment move e5", "2 comment move d4", "3 move g7", "3 move c3"];
    assert_eq!(lines[..5], nodes.map(|node| format!("node {node}")));
    assert_eq!(lines[lines.len() - 2..], ["next move g7", "label a1 ]:"]);
    let saved = folder.read("b.sgf");
    assert!(saved.contains("BM[1]") && saved.contains("XX[1][2]") && !saved.contains("TR["));
    assert_eq!(
        run(&folder, "load a.sgf\ndelete\ndelete\ndelete\nmove a1\nsave c.txt\ntree")[1..],
        ["node 0 comment", "node 1 move a1"]
    );
}

#[test]
fn a_large_tree_is_listed_around_its_current_line() {
    let letters = || 'a'..='o';
    let replies = |row| String::from_iter(letters().map(|col| format!("(;W[{col}{row}];B[ho])")));
    let replies = String::from_iter(('b'..='n').map(replies));
    let tree = String::from_iter(letters().map(|col| format!("(;B[{col}a]{replies})")));
    let folder = Folder::new();
    folder.write("a.sgf", format!("(;{tree})"));
    let lines = run(&folder, "load a.sgf moves 0\nmoves o1 o14\ntree");
    assert!((1000..1300).contains(&lines.len()));
    assert_eq!(lines.iter().filter(|line| line.starts_with("node 1 ")).count(), 15);
    assert!(lines.contains(&"node 1 more move n1".into()));
    assert_eq!(lines[lines.len() - 2..], ["node 2 move o14", "node 3 move h15"]);
}

#[test]
fn the_games_of_a_file_can_be_listed_and_searched() {
    let folder = Folder::new();
    let others = "(;B[aa])".repeat(100);
    folder.write("a.sgf", format!("(;SZ[99])(;PB[Ann \"A\"]EV[Cup]RE[W+R];B[hh]){others}"));
    let lines = run(&folder, "games a.sgf");
    assert_eq!([&lines[0], &lines[100], &lines[101]], ["games 102", "entry 100 moves 1", "more"]);
    assert!(lines[1].starts_with("entry 1 unreadable \"line 1: "));
    assert_eq!(run(&folder, "games a.sgf number 102"), ["games 102", "entry 102 moves 1"]);
    assert_eq!(
        run(&folder, "games a.sgf \"cUP\"")[1..],
        [r#"entry 2 moves 1 result white wins black "Ann ""A""" event "Cup""#]
    );
}

#[test]
fn the_games_of_a_match_load_and_are_reviewed() {
    let path = std::path::absolute("tests/formats/match-1.jsonl").unwrap();
    let (status, output) =
        Folder::new().run(&["review", path.to_str().unwrap(), "--number=2", "--nodes=50"], "");
    assert!(
        status == 0 && output.contains("\nblack ") && output.contains("\nsummary white moves "),
        "{output}"
    );
}
