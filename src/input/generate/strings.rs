//! The strings that a problem setter would try.

use super::random::Random;
use crate::input::property::BRACKETS;
use crate::input::spec::Test;

/// The letters to draw from, with repeats for weight. Few letters make matches, and lopsided ones
/// make open grids and long runs.
pub fn palette(random: &mut Random, alphabet: &[u8]) -> Vec<u8> {
    let mut letters = alphabet.to_vec();
    match random.below(10) {
        0..4 => letters.truncate(random.pick(&[2, 2, 3])),
        4 => letters = vec![random.pick(alphabet)],
        5 => letters = vec![alphabet[0], alphabet[alphabet.len() - 1], random.pick(alphabet)],
        _ => {}
    }
    if alphabet.len() <= 6 && letters.len() > 1 {
        letters = alphabet.to_vec();
    }
    if random.percent(40) {
        letters.extend(vec![random.pick(&letters); letters.len() * random.pick(&[1, 2, 5])]);
    }
    letters
}

pub fn text(random: &mut Random, length: usize, palette: &[u8]) -> Vec<u8> {
    let mut text: Vec<u8> = (0..length).map(|_| random.pick(palette)).collect();
    if length < 2 {
        return text;
    }
    match random.below(12) {
        0 | 1 => {
            let period = 1 + random.below(length.isqrt() + 1);
            (period..length).for_each(|at| text[at] = text[at - period]);
        }
        2 => (0..length / 2).for_each(|at| text[length - 1 - at] = text[at]),
        3 => text.sort_unstable(),
        4 => {
            // The Thue-Morse word, which has no short period and breaks polynomial hashes.
            let two = [palette[0], palette[1 % palette.len()]];
            text = (0..length).map(|at| two[at.count_ones() as usize % 2]).collect();
        }
        _ => return text,
    }
    if random.percent(30) {
        let anywhere = random.below(length);
        text[random.pick(&[0, length - 1, anywhere])] = random.pick(palette);
    }
    text
}

/// A piece of an earlier string, repeated if it must be, and now and then with one letter changed.
pub fn piece_of(random: &mut Random, length: usize, earlier: &[u8], alphabet: &[u8]) -> Vec<u8> {
    let start = if random.percent(50) { 0 } else { random.below(earlier.len()) };
    let mut text: Vec<u8> = earlier.iter().copied().cycle().skip(start).take(length).collect();
    if length > 0 && random.percent(30) {
        text[random.below(length)] = random.pick(alphabet);
    }
    text
}

/// Balanced brackets that are flat, deep or random. `None` if the alphabet has no pair.
pub fn brackets(random: &mut Random, length: usize, alphabet: &[u8]) -> Option<Vec<u8>> {
    let pairs: Vec<[u8; 2]> = BRACKETS
        .into_iter()
        .filter(|pair| pair.iter().all(|letter| alphabet.contains(letter)))
        .collect();
    pairs.first()?;
    let (opening, mut text, mut open) =
        (random.pick(&[10, 50, 50, 70, 100]), Vec::new(), Vec::new());
    while text.len() < length {
        if open.is_empty() || (open.len() + 1 < length - text.len() && random.percent(opening)) {
            let pair = random.pick(&pairs);
            text.push(pair[0]);
            open.push(pair[1]);
        } else {
            text.extend(open.pop());
        }
    }
    Some(text)
}

/// Changes letters until there are as many of some as a test asks for at least.
pub fn top_up(
    random: &mut Random,
    texts: &mut [Vec<u8>],
    test: &Test,
    alphabet: Option<&[u8]>,
) -> Option<()> {
    let Test::HasAtLeast(_, letters, times, _) = test else { return Some(()) };
    let wanted: Vec<u8> = letters
        .iter()
        .copied()
        .filter(|letter| alphabet.is_none_or(|all| all.contains(letter)))
        .collect();
    let (present, mut others): (Vec<&mut u8>, Vec<&mut u8>) =
        texts.iter_mut().flatten().partition(|letter| letters.contains(letter));
    for _ in present.len()..*times {
        let at = (!others.is_empty()).then(|| random.below(others.len()))?;
        *others.swap_remove(at) = *wanted.get(random.below(wanted.len().max(1)))?;
    }
    Some(())
}

/// Puts each mark, such as a start or a goal, in as many different places as it must have.
pub fn place_marks(
    random: &mut Random,
    texts: &mut [Vec<u8>],
    marks: &[(u8, usize)],
) -> Option<()> {
    let mut cells: Vec<&mut u8> = texts.iter_mut().flatten().collect();
    for &(letter, times) in marks {
        for _ in 0..times {
            let (last, anywhere) = (cells.len().checked_sub(1)?, random.below(cells.len()));
            *cells.swap_remove(random.pick(&[0, last, anywhere, anywhere, anywhere])) = letter;
        }
    }
    Some(())
}

/// Makes a square grid symmetric. `None` if it is not square.
pub fn mirror(rows: &mut [Vec<u8>]) -> Option<()> {
    rows.iter().all(|row| row.len() == rows.len()).then_some(())?;
    let cells = (0..rows.len()).flat_map(|row| (0..row).map(move |column| (row, column)));
    cells.for_each(|(row, column)| rows[row][column] = rows[column][row]);
    Some(())
}
