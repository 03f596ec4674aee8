//! A Rust source in a cargo project may use the project's crates. Cargo builds those that the source
//! names, and `rustc` then builds the source as usual, so that every profile and the cache work.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use serde::Deserialize;

use super::command::find_on_path;
use super::compile::BuildDir;
use super::local_files;
use super::program::{Built, Unbuilt};
use super::tool::Tool;
use crate::files;
use crate::model::{Order, Result, text};
use crate::source::scan;

const MANIFEST: &str = "Cargo.toml";

/// What `cargo metadata` says.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    edition: String,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Crate>,
}

#[derive(Clone, Deserialize)]
struct Crate {
    /// As the source writes it.
    name: String,
    /// Its package's id.
    pkg: String,
}

/// A line from `cargo build` about something that it made.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
}

impl Target {
    fn is_library(&self) -> bool {
        self.kind.iter().any(|kind| matches!(&**kind, "lib" | "rlib" | "proc-macro"))
    }
}

impl Metadata {
    fn own_package(&self) -> Option<&Package> {
        self.packages.iter().find(|package| package.id == self.resolve.root)
    }

    /// The project's dependencies, and its own library.
    fn crates(&self) -> Vec<Crate> {
        let root = &self.resolve.root;
        let targets = self.own_package().into_iter().flat_map(|package| &package.targets);
        let own = (targets.filter(|target| target.is_library()))
            .map(|library| Crate { name: library.name.replace('-', "_"), pkg: root.clone() });
        let node = self.resolve.nodes.iter().filter(|node| node.id == *root);
        node.flat_map(|node| node.deps.clone()).chain(own).collect()
    }
}

struct Project {
    manifest: PathBuf,
    settings: toml::Table,
}

impl Project {
    /// The project that has `source` beside its manifest, in `src` or `examples`, or as a `[[bin]]`.
    fn around(source: &Path) -> Option<Self> {
        let source = absolute(source).ok()?;
        let folder = source.ancestors().skip(1).find(|folder| folder.join(MANIFEST).is_file())?;
        let manifest = Some(folder.join(MANIFEST)).filter(|path| files::is_trusted(path))?;
        let text = files::read_text(&manifest, files::MAX_SOURCE_BYTES).ok()?;
        let settings: toml::Table = text.parse().ok()?;
        let programs = settings.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
        let mut listed = programs.filter_map(|program| program.get("path")?.as_str());
        let is_inside = files::parent(&source) == folder
            || ["src", "examples"].iter().any(|part| source.starts_with(folder.join(part)))
            || listed.any(|path| folder.join(path) == source);
        (is_inside && settings.contains_key("package")).then_some(Self { manifest, settings })
    }

    fn dependencies(&self) -> impl Iterator<Item = &String> {
        let table = self.settings.get("dependencies").and_then(toml::Value::as_table);
        table.into_iter().flat_map(toml::Table::keys)
    }

    fn has_crates(&self) -> bool {
        self.dependencies().next().is_some()
            || ["lib", "target"].iter().any(|key| self.settings.contains_key(*key))
            || self.manifest.with_file_name("src/lib.rs").is_file()
    }

    /// What cargo printed; or else its complaint.
    fn cargo(
        &self,
        words: &[&str],
        dir: &mut BuildDir,
    ) -> Result<std::result::Result<Vec<u8>, String>> {
        let Some(cargo) = find_on_path("cargo") else {
            return Ok(Err("`cargo` is not on PATH".into()));
        };
        let mut argv: Vec<OsString> = vec![cargo.into()];
        argv.extend(words.iter().chain(&["--quiet", "--manifest-path"]).map(OsString::from));
        argv.push(self.manifest.clone().into());
        let done = dir.ask_at_length(&argv)?;
        let complaint = text::escape(text::head(done.stderr.trim_ascii(), 8 << 10));
        Ok(if done.code() == Some(0) { Ok(done.stdout) } else { Err(complaint) })
    }

    /// Builds the crates, and gives the flags with which `rustc` finds them.
    fn build(&self, crates: &[Crate], dir: &mut BuildDir) -> Built<Vec<OsString>> {
        let mut words =
            vec!["build", "--release", "--lib", "--message-format=json-render-diagnostics"];
        words.extend(crates.iter().flat_map(|one| ["--package", &one.pkg]));
        let lines = self.cargo(&words, dir)?.map_err(|words| {
            match words.contains("could not compile") {
                true => Unbuilt::Refused(words),
                false => self.unavailable(&words),
            }
        })?;
        let lines = lines.split(|&byte| byte == b'\n');
        let made = lines.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        let mut flags: Vec<OsString> = Vec::new();
        for artifact in made.filter(|artifact| artifact.target.is_library()) {
            let is_linkable = |file: &&PathBuf| matches!(&*files::extension(file), "rlib" | "so");
            let Some(file) = artifact.filenames.iter().find(is_linkable) else { continue };
            let folder = format!("-Ldependency={}", files::parent(file).display()).into();
            flags.extend((!flags.contains(&folder)).then_some(folder));
            let named = crates.iter().filter(|one| one.pkg == artifact.package_id);
            flags.extend(
                named.map(|one| format!("--extern={}={}", one.name, file.display()).into()),
            );
        }
        // Cargo lists them as they are finished, and the flags are part of the cache's key.
        flags.order_by(Ord::cmp);
        Ok(flags)
    }

    fn unavailable(&self, complaint: &str) -> Unbuilt {
        let manifest = files::near(&self.manifest);
        Unbuilt::Unavailable(format!(
            "needs the crates of {manifest}, which cargo could not give: {complaint}"
        ))
    }
}

/// The words of a source, and of the modules beside it that it names.
fn words_of(main: &Path) -> HashSet<String> {
    let sources = local_files::files_named_by(main).into_iter();
    let text = Vec::from_iter(sources.map(|path| files::source_text(&path))).join("\n");
    scan::words(&text).map(str::to_owned).collect()
}

fn set_edition(tool: &mut Tool, edition: &str) {
    for flag in tool.flags.iter_mut().filter(|it| it.to_string_lossy().starts_with("--edition=")) {
        *flag = format!("--edition={edition}").into();
    }
}

/// Gives `rustc` the edition and the crates of the project that `main` is in, if it is in one.
/// Cargo runs the crates' build scripts, so this is not for a source that is to be contained.
pub fn add_flags(main: &Path, tool: &mut Tool, dir: &mut BuildDir) -> Built<()> {
    let Some(project) = Project::around(main) else { return Ok(()) };
    let edition = project.settings["package"].get("edition").and_then(toml::Value::as_str);
    edition.into_iter().for_each(|edition| set_edition(tool, edition));
    if !project.has_crates() {
        return Ok(());
    }
    let words = words_of(main);
    let said = project.cargo(&["metadata", "--format-version=1"], dir)?;
    let read =
        |json: Vec<u8>| serde_json::from_slice::<Metadata>(&json).map_err(|it| it.to_string());
    let metadata = match said.and_then(read) {
        Ok(metadata) => metadata,
        Err(why) if project.dependencies().any(|name| words.contains(&name.replace('-', "_"))) => {
            return Err(project.unavailable(&why));
        }
        Err(_) => return Ok(()),
    };
    metadata.own_package().into_iter().for_each(|package| set_edition(tool, &package.edition));
    let mut crates = metadata.crates();
    crates.retain(|one| words.contains(&one.name));
    if !crates.is_empty() {
        tool.flags.extend(project.build(&crates, dir)?);
    }
    Ok(())
}
