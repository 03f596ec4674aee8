use std::collections::{BTreeMap, HashSet, VecDeque};

use proptest::prelude::*;
use sha2::{Digest, Sha256};

use super::variants::flips::{by_pow, by_xor};
use super::variants::queues::{List, Queue, Ring};
use super::*;
use crate::testing::seeded;

#[test]
fn the_reference_gives_the_published_answers() {
    let mut counts = BTreeMap::new();
    let mut hash = Sha256::new();
    for board in Board::all() {
        *counts.entry(board.answer()).or_insert(0) += 1;
        hash.update(board.answer().output());
    }
    let hash: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(Vec::from_iter(counts.into_values()), [2, 32, 228, 880, 1562, 1136, 256, 61440]);
    assert_eq!(hash, "0a9e02621e09793fbb98ad57de8ec534003746bffb7f1e0c96795ea04d7cfaeb");
}

#[test]
fn the_two_flips_agree_on_every_board_and_move() {
    for state in 0..=u16::MAX {
        for piece in 0..16 {
            assert_eq!(by_pow(state, piece), by_xor(state, 15 - piece));
        }
    }
}

#[test]
fn the_readers_do_what_the_originals_did() {
    let table = include_str!("../../fixtures/flip-game/readers.tsv");
    assert_eq!(table.lines().count(), 1 + 12 * 20);
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let byte = |at| u8::from_str_radix(&cells[1][at..at + 2], 16).unwrap();
        let input: Vec<u8> = (0..cells[1].len()).step_by(2).map(byte).collect();
        assert_eq!(Board::parse(&input).unwrap().answer().to_string(), cells[2], "{row}");
        for (solver, expected) in Solver::historical().zip(&cells[3..]) {
            let printed = solver.solve(&input).map_or("undefined".into(), |one| one.to_string());
            assert_eq!(printed, *expected, "{} on {row}", solver.name());
        }
    }
}

#[test]
fn pow_list_reads_unset_memory_on_a_short_input() {
    let error = Solver::named("pow-list").unwrap().solve(b"bwwb\nbb").unwrap_err();
    assert!(error.to_string().contains("set 6 of its 16"));
}

#[test]
fn fixtures_are_what_their_names_say() {
    for (name, board) in fixtures::all() {
        let words: Vec<&str> = name.split('-').collect();
        let expected = match words[0] {
            "sample" => "4",
            "answer" => words[1],
            "impossible" => "Impossible",
            _ => "1",
        };
        assert_eq!(board.answer().to_string(), expected, "{name}");
    }
    assert_eq!(fixtures::all().next().unwrap().1.name(), "bwwb-bbwb-bwwb-bwww");
}

#[test]
fn generated_boards_take_the_answers_in_turn_and_never_repeat() {
    let boards = generate::balanced(1);
    let answers: Vec<String> = boards[8..23].iter().map(|one| one.answer().to_string()).collect();
    assert_eq!(answers.join(" "), "0 1 2 3 4 5 6 Impossible 1 2 3 4 5 6 Impossible");
    assert_eq!((boards.len(), HashSet::<&Board>::from_iter(&boards).len()), (65536, 65536));
    assert_ne!(boards, generate::balanced(2));
    // Saved baselines depend on this stream.
    insta::assert_snapshot!(boards[..16].iter().map(|one| one.name() + "\n").collect::<String>());
}

#[test]
fn a_search_meets_every_solvable_board_early() {
    let boards = generate::solvable_first(7);
    assert_eq!(boards[..5000].iter().filter(|one| one.solution().is_some()).count(), 4096);
    assert_eq!((boards.len(), HashSet::<&Board>::from_iter(&boards).len()), (65536, 65536));
}

#[test]
fn what_is_no_board_gets_its_place_and_cause() {
    let cases: [(&[u8], &str); 8] = [
        (b"", "line 1, column 1: no board"),
        (b"bwwb\nbbw\nbwwb\nbwww\n", "line 2, column 4: a row has 4 pieces, and this one has 3"),
        (b"bwwb\rbbwbb\r", "line 2, column 5: a row has 4 pieces, and this one has 5"),
        (b"bwwb\nbbwb\nbwwb\nbwww\n\n wwww\n", "line 6, column 2: a fifth row"),
        (b"bwwb\r\nbxwb\r\n", "line 2, column 2: `x` is not a piece"),
        (b"bwwb\nbbwb\n", "line 3, column 1: the board ends after 2 of its 4 rows"),
        (b"bw\xffb\n", "line 1, column 3: bytes that are not UTF-8"),
        (b"bwwb\nbwwbbwwbbwwbbwwb\n", "line 2, column 1: 16 pieces on one line"),
    ];
    for (input, expected) in cases {
        let error = Board::parse(input).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn boards_of_five_and_three_rows_are_not_read_as_two_of_four() {
    let input = "wwww\n".repeat(5) + "\n" + &"bbbb\n".repeat(3);
    assert_eq!(Board::parse_many(input.as_bytes()).unwrap_err().line(), 6);
}

#[test]
fn the_ring_wraps_round() {
    let mut ring = Ring::default();
    ring.push(0);
    for state in (1..70_000_u32).map(|n| n as u16) {
        ring.push(state);
        assert_eq!(ring.pop(), Some(state.wrapping_sub(1)));
    }
}

fn any_move() -> impl Strategy<Value = Move> {
    (0..4_usize, 0..4_usize).prop_map(|(row, column)| Move::new(row, column).unwrap())
}

/// Half of these can be solved.
fn any_board() -> impl Strategy<Value = Board> {
    let played = prop::collection::vec(any_move(), 0..12)
        .prop_map(|moves| moves.into_iter().fold(Board::from_bits(0), Board::play));
    prop_oneof![any::<u16>().prop_map(Board::from_bits), played]
}

fn behaves_as_a_deque<Q: Queue>(steps: &[Option<u16>]) {
    let (mut queue, mut model) = (Q::default(), VecDeque::new());
    for step in steps {
        match *step {
            Some(state) => (queue.push(state), model.push_back(state)).0,
            None => assert_eq!(queue.pop(), model.pop_front()),
        }
    }
    assert!(std::iter::from_fn(|| queue.pop()).eq(model));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn printed_boards_parse_back(boards in prop::collection::vec(any_board(), 1..5)) {
        prop_assert_eq!(Board::parse(boards[0].to_string().as_bytes()), Ok(boards[0]));
        let all: String = boards.iter().map(Board::to_string).collect();
        prop_assert_eq!(Board::parse_many(all.as_bytes()), Ok(boards));
    }

    #[test]
    fn every_spelling_parses_alike(
        board in any_board(),
        end in "\n|\r\n|\r|\n\n| \n|",
        gap in " |\t|",
        before in "\u{feff}?\n?",
        after in "\n?\x1a?",
        upper: bool,
        wide: bool,
    ) {
        let spell = |c: char| if c == '\n' { end.clone() } else { format!("{c}{gap}") };
        let text = before + &board.to_string().chars().map(spell).collect::<String>() + &after;
        let text = if upper { text.to_uppercase() } else { text };
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        prop_assert_eq!(Board::parse(&if wide { utf16 } else { text.into_bytes() }), Ok(board));
    }

    #[test]
    fn a_move_undoes_itself_and_moves_commute(board in any_board(), a in any_move(), b in any_move()) {
        prop_assert_ne!(board.play(a), board);
        prop_assert_eq!(board.play(a).play(a), board);
        prop_assert_eq!(board.play(a).play(b), board.play(b).play(a));
    }

    #[test]
    fn symmetry_and_colour_swap_keep_the_answer(board in any_board()) {
        let mapped = |to: fn(Move) -> Move| {
            let black = Move::all().filter(|&at| board.is_black(at));
            Board::from_bits(black.map(|at| to(at).bit()).sum())
        };
        // These two reflections generate all eight symmetries.
        let transposed = mapped(|at| Move { row: at.column, column: at.row });
        let mirrored = mapped(|at| Move { row: at.row, column: 3 - at.column });
        for other in [transposed, mirrored, Board::from_bits(!board.bits())] {
            prop_assert_eq!(other.answer(), board.answer());
        }
    }

    #[test]
    fn both_queues_behave_as_a_deque(steps in prop::collection::vec(any::<Option<u16>>(), 0..200)) {
        behaves_as_a_deque::<List>(&steps);
        behaves_as_a_deque::<Ring>(&steps);
    }

    #[test]
    fn the_variants_agree_with_the_reference(board in any_board()) {
        for solver in Solver::all() {
            prop_assert_eq!(solver.solve(&board.input()), Ok(board.answer()));
        }
    }

    #[test]
    fn the_solution_solves_the_board(board in any_board()) {
        let moves = board.solution();
        let length = moves.as_ref().map_or(Answer::Impossible, |all| Answer::Moves(all.len() as u8));
        prop_assert_eq!(length, board.answer());
        if let Some(moves) = moves {
            prop_assert!(matches!(moves.into_iter().fold(board, Board::play).bits(), 0 | 0xffff));
        }
    }
}
