//! Makes the paths in a language's settings hold from any folder.

use std::path::{Path, absolute};

use crate::build::Language;

/// A path follows these, as part of the word or as the next word.
const PATH_FLAGS: [&str; 9] =
    ["-I", "-L", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-cp", "@"];

/// The absolute form of a relative path that exists in `folder`.
fn found(folder: &Path, path: &str) -> Option<String> {
    let is_there = !path.is_empty() && !path.starts_with('/') && folder.join(path).exists();
    absolute(folder.join(path)).ok().filter(|_| is_there)?.into_os_string().into_string().ok()
}

fn command(folder: &Path, text: &str) -> Option<String> {
    let mut words = shlex::split(text)?;
    let (mut follows_flag, mut has_changed) = (false, false);
    for word in &mut words {
        let flag = PATH_FLAGS.into_iter().find(|flag| word.starts_with(flag)).unwrap_or_default();
        let path = &word[flag.len()..];
        // A bare word such as `build` or `go` may be a file's name by chance.
        let is_path = follows_flag || !flag.is_empty() || path.contains(['/', '.']);
        follows_flag = path.is_empty();
        if let Some(path) = found(folder, path).filter(|_| is_path) {
            (*word, has_changed) = (format!("{flag}{path}"), true);
        }
    }
    shlex::try_join(words.iter().map(String::as_str)).ok().filter(|_| has_changed)
}

/// `folder` holds the file that the settings are from.
pub fn make_absolute(row: &mut Language, folder: &Path) {
    let Language { tool, flags, checked_flags, build, run, env, reads, .. } = row;
    for text in [tool, flags, checked_flags, build, run].into_iter().flatten() {
        *text = command(folder, text).unwrap_or(text.clone());
    }
    let lists = env.iter_mut().flatten().filter(|(name, _)| name.ends_with("PATH"));
    for list in lists.map(|(_, value)| value).chain(reads.iter_mut().flatten()) {
        let paths = list.split(':').map(|path| found(folder, path).unwrap_or(path.into()));
        *list = Vec::from_iter(paths).join(":");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_that_exist_beside_the_file_are_changed() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["lib/a.h", "build"] {
            crate::files::create(&folder.path().join(name), b"").unwrap();
        }
        let changed =
            command(folder.path(), "build -O2 -Ilib -L lib -include lib/a.h -Inone {main}");
        let words = shlex::split(&changed.unwrap()).unwrap().join(" ");
        assert_eq!(
            words.replace(folder.path().to_str().unwrap(), "~"),
            "build -O2 -I~/lib -L ~/lib -include ~/lib/a.h -Inone {main}"
        );
    }
}
