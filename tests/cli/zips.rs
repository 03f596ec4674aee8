//! Zip files of a package or of plain cases.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::workspace::{Workspace, column};

/// An entry whose text starts with `->` is a link, and one whose name ends in `/` is a folder.
pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    let stored = options.compression_method(zip::CompressionMethod::Stored);
    for &(name, text) in entries {
        match text.strip_prefix("->") {
            Some(target) => writer.add_symlink(name, target, options).unwrap(),
            None if name.ends_with('/') => writer.add_directory(name, options).unwrap(),
            None => {
                writer.start_file(name, if text.is_empty() { stored } else { options }).unwrap();
                writer.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn cases_open_with_or_without_a_top_folder() {
    for top in ["", "tests/", "from\\windows\\"] {
        let names = ["1.in", "1.out", "2.in", "2.out"].map(|name| format!("{top}{name}"));
        let entries = [
            (&*names[0], "7"),
            (&names[1], "7"),
            (&names[2], "->1.in"),
            (&names[3], "7"),
            ("__MACOSX/._1.in", "x"),
        ];
        let workspace = Workspace::new();
        workspace.write("t.ZIP", zip(&entries));
        for option in ["--problem", "--cases"] {
            assert_eq!(
                column(&workspace.json(&format!("run cat {option} t.ZIP"), 0)["results"], "case"),
                "1 2"
            );
        }
    }
}

#[test]
fn a_package_opens_and_its_errors_name_the_archive() {
    let with = |metadata| {
        let workspace = Workspace::new();
        let source = r#"int puts(const char *); int main() { puts("2"); }"#;
        workspace.write(
            "p.zip",
            zip(&[
                ("p/problem.yaml", metadata),
                ("p/data/secret/1.in", "1"),
                ("p/data/secret/1.ans", "2"),
                ("p/submissions/accepted/a.c", source),
            ]),
        );
        let ran = workspace.run("run --problem p.zip");
        assert_eq!(workspace.list("../cache/flipjudge"), [""; 0]);
        ran
    };
    with("name: P").exits(0).says("p: 1 case").says("accepted/a.c");
    with("type: multi-pass").exits(2).says("error: p.zip/p/problem.yaml: asks for an output");
}

#[test]
fn an_archive_that_leaves_its_folder_or_passes_a_limit_is_refused() {
    let refused = |bytes: &[u8], said| {
        let workspace = Workspace::new();
        workspace.write("t.zip", bytes).refuses("run cat --problem t.zip", said);
    };
    for name in ["../../1.in", "a/../../1.in", "..\\1.in", "C:\\1.in"] {
        refused(&zip(&[(name, "1")]), "leaves the archive's folder");
    }
    refused(&zip(&[("a/1.in", "->../../outside")]), "`a/1.in`: is a link that leaves");
    refused(&zip(&[(&("a/".repeat(33) + "1.in"), "1")]), "nests deeper");
    let [input, answer] = ["1.in", "1.out"].map(|name| "a/".repeat(32) + name);
    let deepest = zip(&[(&input, "1"), (&answer, "1")]);
    Workspace::new().write("t.zip", deepest).run("run cat --problem t.zip").exits(0);
    refused(&zip(&[("1.in", "1")])[..40], "t.zip: not a whole zip file");

    let names: Vec<String> = (0..100_001).map(|number| number.to_string()).collect();
    refused(
        &zip(&names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>()),
        "limit of 100,000 entries",
    );
    // An entry's unpacked size is 24 bytes into its record in the central directory.
    let claiming = |size: u32| {
        let mut bytes = zip(&[("1.in", &"1".repeat(999)), ("2.in", "2")]);
        for at in memchr::memmem::find_iter(&bytes.clone(), b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
        bytes
    };
    refused(&claiming(3 << 30), "unpacks to more than the limit of 4 GiB");
    refused(&claiming(5), "the entry `1.in`");
}

/// A short text is the same stream in Deflate and Deflate64, so only the method's number changes.
#[test]
fn deflate64_is_read() {
    let mut bytes = zip(&[("1.in", "7 7 7 7 7 7 7 7"), ("1.out", "7 7 7 7 7 7 7 7")]);
    for (signature, offset) in [(b"PK\x03\x04", 8), (b"PK\x01\x02", 10)] {
        for start in memchr::memmem::find_iter(&bytes.clone(), signature) {
            assert_eq!(std::mem::replace(&mut bytes[start + offset], 9), 8);
        }
    }
    assert_eq!(Workspace::new().write("t.zip", bytes).verdicts("run cat --problem t.zip", 0), "AC");
}

/// The same entries as `zip` takes. Names are written as they are, even those that lead outside.
pub fn tarball(entries: &[(&str, &str)]) -> Vec<u8> {
    let gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut builder = tar::Builder::new(gzip);
    for &(name, text) in entries {
        let (mut header, target) = (tar::Header::new_gnu(), text.strip_prefix("->"));
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let bytes = if target.is_some() { &[] } else { text.as_bytes() };
        if let Some(target) = target {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name(target).unwrap();
        } else if name == "././@LongLink" {
            header.set_entry_type(tar::EntryType::GNULongName);
        }
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        builder.append(&header, bytes).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

#[test]
fn a_tarball_opens_under_the_same_guards() {
    let workspace = Workspace::new();
    let good = tarball(&[("./t/1.in", "7"), ("./t/1.ans", "->1.in")]);
    assert_eq!(workspace.write("t.tar.gz", &good).verdicts("run cat --cases t.tar.gz", 0), "AC");

    let mut huge = tar::Header::new_gnu();
    huge.set_path("1.in").unwrap();
    huge.set_size(5 << 30);
    huge.set_cksum();
    for (bytes, words) in [
        (tarball(&[("1.in", ""), ("../1.in", "")]), "leaves the archive's folder"),
        (tarball(&[("/1.in", "")]), "leaves the archive's folder"),
        (tarball(&[("1.in", "->../outside")]), "is a link that leaves"),
        (tarball(&[("d", "->."), ("d/1.in", "")]), "the entry `d`"),
        (tarball(&[(&"a/".repeat(40), "")]), "nests deeper"),
        (tarball(&[("././@LongLink", &"a".repeat(2 << 20)), ("a", "")]), "over the limit of 1 MiB"),
        (huge.as_bytes().to_vec(), "more than the limit of 4 GiB"),
        (good[..good.len() - 9].to_vec(), "not a whole tarball"),
    ] {
        workspace.write("bad.tgz", bytes).refuses("run cat --cases bad.tgz", words);
    }
}
