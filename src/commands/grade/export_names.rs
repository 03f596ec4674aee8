//! What a learning platform's name for an exported file or folder says.

use crate::model::text::is_number;

/// A year, month, day, hour, minute and second.
pub type Moment = [u32; 6];

#[derive(Debug, Default, PartialEq)]
pub struct Label<'a> {
    pub student: &'a str,
    /// Tells namesakes apart.
    pub id: &'a str,
    /// What the student called the file. Empty for a folder, and for Blackboard's receipt.
    pub own_name: String,
    /// The name with the number that Canvas may have added, which may be the student's own after all.
    pub numbered_name: Option<&'a str>,
    pub attempt: Option<Attempt<'a>>,
    pub is_receipt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attempt<'a> {
    /// Absent if the date is in a form that is not known.
    pub moment: Option<Moment>,
    pub written: &'a str,
}

impl<'a> Label<'a> {
    /// `None` for a name that no platform gave.
    pub fn of(name: &'a str) -> Option<Self> {
        [moodle, blackboard, brightspace, canvas].into_iter().find_map(|read| read(name))
    }
}

/// `Full Name_ID_assignsubmission_file_`, with a file's name after it if there are no folders.
fn moodle(name: &str) -> Option<Label<'_>> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((who, ""));
    let own_name = rest.split_once('_').map_or("", |(_, own)| own).into();
    Some(Label { student, id, own_name, ..Label::default() })
}

/// `Title_user_attempt_Y-M-D-h-m-s_file`, or with `.txt` after the date for the receipt.
fn blackboard(name: &str) -> Option<Label<'_>> {
    let (id, rest) = name.split_once("_attempt_")?;
    let (written, own) = rest.split_at_checked("2026-03-02-10-15-00".len())?;
    let numbers: Option<Vec<u32>> = written.split('-').map(|part| part.parse().ok()).collect();
    let attempt = Some(Attempt { moment: Some(numbers?.try_into().ok()?), written });
    let own_name = own.strip_prefix('_').unwrap_or_default().into();
    let student = id.rsplit('_').next()?;
    Some(Label { student, id, own_name, attempt, is_receipt: own == ".txt", numbered_name: None })
}

/// `ID-ID - Name - Mar 2, 2026 915 AM`, with ` - file` after it if there are no folders.
fn brightspace(name: &str) -> Option<Label<'_>> {
    let (id, rest) = name.split_once(" - ")?;
    id.split_once('-').filter(|(one, other)| is_number(one) && is_number(other))?;
    rest.match_indices(" - ").find_map(|(end, gap)| {
        let after = &rest[end + gap.len()..];
        let (written, own) = after.split_once(" - ").unwrap_or((after, ""));
        let mut numbers = written.split(|c: char| !c.is_ascii_digit());
        let attempt = Some(Attempt { moment: moment(written), written });
        let (student, own_name) = (rest[..end].trim(), own.into());
        let label = Label { student, id, own_name, attempt, ..Label::default() };
        numbers.any(|number| number.len() == 4 && number.starts_with("20")).then_some(label)
    })
}

/// A date with its month's English name, before or after the day, and then a time without its colon.
fn moment(written: &str) -> Option<Moment> {
    let lower = written.to_lowercase().replace('.', "");
    let words =
        Vec::from_iter(lower.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
    let months = "jan feb mar apr may jun jul aug sep oct nov dec".split(' ');
    let (month, _) =
        (1..).zip(months).find(|(_, name)| words.iter().any(|it| it.starts_with(name)))?;
    let numbers = Vec::from_iter(words.iter().filter_map(|word| word.parse::<u32>().ok()));
    let (day, year, hour, minute) = match numbers[..] {
        [day, year, time] => (day, year, time / 100, time % 100),
        [day, year, hour, minute] => (day, year, hour, minute),
        _ => return None,
    };
    let hour = match words.last() {
        Some(&"am") => hour % 12,
        Some(&"pm") => hour % 12 + 12,
        _ => hour,
    };
    (day <= 31).then_some([year, month, day, hour, minute, 0])
}

/// `lastfirst_LATE_ID_FILEID_name.ext`, or `LATE_anon_CODE_FILEID_name.ext` with names hidden.
fn canvas(name: &str) -> Option<Label<'_>> {
    let hidden = name.strip_prefix("LATE_").unwrap_or(name);
    if let Some((code, rest)) = hidden.strip_prefix("anon_").and_then(|it| it.split_once('_'))
        && let Some(label) = canvas_file(&hidden[.."anon_".len() + code.len()], "", rest)
    {
        return Some(label);
    }
    name.match_indices('_').find_map(|(end, _)| {
        let (id, rest) = name[end + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
        canvas_file(name[..end].trim_end_matches("_LATE").trim_end_matches("_late"), id, rest)
    })
}

/// `FILEID_name.ext`. A file that is handed in again gets `-1` to `-7` before its last extension,
/// and after that a UUID.
fn canvas_file<'a>(student: &'a str, id: &'a str, rest: &'a str) -> Option<Label<'a>> {
    let own = match rest.split_once('_') {
        None if matches!(rest, "text.html" | "link.html") => rest,
        split => split.filter(|(file_id, _)| is_number(file_id))?.1,
    };
    let (stem, end) = own.rfind('.').map_or((own, ""), |dot| own.split_at(dot));
    if end.is_empty() && !stem.to_lowercase().starts_with("makefile") && stem != "README" {
        return None;
    }
    let is_uuid = |text: &str| {
        text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let uuid = stem.split_at_checked(stem.len().saturating_sub(37)).filter(|(_, it)| is_uuid(it));
    let number = stem.rsplit_once('-').filter(|(_, copy)| uuid.is_none() && is_number(copy));
    let own_name = format!("{}{end}", uuid.or(number).map_or(stem, |(first, _)| first));
    Some(Label { student, id, own_name, numbered_name: number.map(|_| own), ..Label::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exported_names_are_taken_apart() {
        let read =
            |name| Label::of(name).map(|it| format!("{}|{}|{}", it.student, it.id, it.own_name));
        for (name, parts) in [
            ("Zoë O_Hara_12_assignsubmission_file_", "Zoë O_Hara|12|"),
            ("Participant_7_assignsubmission_file", "Participant|7|"),
            ("Al B_3_assignsubmission_file_my_main.py", "Al B|3|my_main.py"),
            ("doejane_41_907_my_util-2.py", "doejane|41|my_util.py"),
            ("doe_jane_LATE_41_907_1_2_a.c", "doe_jane|41|1_2_a.c"),
            ("doejane_41_text.html", "doejane|41|text.html"),
            ("doejane_41_908_Makefile-1", "doejane|41|Makefile"),
            ("doejane_41_907_lab.tar-1.gz", "doejane|41|lab.tar.gz"),
            ("doe_41_907_A-0a1b2c3d-0000-4abc-8def-123456789012.java", "doe|41|A.java"),
            ("LATE_anon_12345_907_a_b.py", "anon_12345||a_b.py"),
            ("anon_x9Yz1_link.html", "anon_x9Yz1||link.html"),
            ("51-88 - Al Ng - Oz - Sep 24, 2024 926 PM", "Al Ng - Oz|51-88|"),
            ("51-88 - Al - 2 maart 2026 1040 - a - b_1_2_c.py", "Al|51-88|a - b_1_2_c.py"),
            ("Lab_2_ng4_attempt_2026-03-02-10-15-00_my_1_2_a.c", "ng4|Lab_2_ng4|my_1_2_a.c"),
        ] {
            assert_eq!(read(name).as_deref(), Some(parts));
        }
        for plain in ["jane_doe.c", "jane_2024_hw.py", "a_1_2", "1-2 - Al - a.py", "a_attempt_2.c"]
        {
            assert_eq!(read(plain), None);
        }
    }

    #[test]
    fn attempts_are_in_the_order_of_time() {
        let dates = [
            "Dec 31, 2025 1159 PM",
            "Feb 9, 2026 1205 AM",
            "Feb 9, 2026 915 AM",
            "09 February, 2026 12_30 p.m.",
            "9 February 2026 2026",
            "Apr 1, 2026 100 PM",
        ];
        let moments = dates.map(|date| moment(date).unwrap());
        assert!(moments.is_sorted_by(|a, b| a < b), "{moments:?}");
    }
}
