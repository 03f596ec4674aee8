//! Small questions about English text.

/// Words that nearly every sentence of a statement has one of, and that data seldom has.
const COMMON_WORDS: [&str; 44] = [
    "the", "an", "is", "are", "of", "in", "to", "and", "or", "for", "we", "you", "this", "that",
    "there", "it", "can", "be", "has", "have", "with", "so", "if", "by", "on", "as", "not", "will",
    "each", "all", "from", "at", "may", "he", "she", "they", "note", "here", "contains", "one",
    "two", "should", "which", "was",
];

/// The runs of letters and digits, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

pub fn has_any(text: &str, wanted: &[&str]) -> bool {
    words(text).any(|word| wanted.contains(&word.as_str()))
}

/// Whether a line reads as a sentence or the start of one, as opposed to data or a formula.
pub fn is_prose(line: &str) -> bool {
    let (count, line) = (line.split_whitespace().count(), line.trim());
    let is_word = |token: &&str| {
        let token = token.trim_end_matches([',', '.', ':']);
        token.len() > 1 && token.chars().all(char::is_alphabetic)
    };
    let is_punctuated = line.ends_with(['.', ',', ':', '?', '!']);
    let is_lower_case = line.contains(|c: char| c.is_lowercase());
    let has_words = line.split_whitespace().filter(is_word).count() >= 2;
    is_lower_case && has_words && (count >= 4 || is_punctuated) && has_any(line, &COMMON_WORDS)
}

/// The sentences of a section, each on one line.
pub fn sentences(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    for paragraph in text.split("\n\n").flat_map(|it| it.split("\n- ")) {
        let mut sentence: Vec<&str> = Vec::new();
        for word in paragraph.split_whitespace() {
            sentence.push(word);
            if word.ends_with(['.', '!', '?']) && !matches!(word, "i.e." | "e.g." | "(i.e.") {
                all.push(std::mem::take(&mut sentence).join(" "));
            }
        }
        all.extend((!sentence.is_empty()).then(|| sentence.join(" ")));
    }
    all
}
