//! Builds C and C++, as an online judge would.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::cache::Cache;
use super::compile::BuildDir;
use super::inputs::{Inputs, prerequisites};
use super::language::Language;
use super::preamble::Preamble;
use super::precompile::{HEADER, Order};
use super::program::{Built, MESSAGES, Unbuilt};
use super::sources::{Source, Sources};
use super::tool::Tool;
use super::traced::{self, Tracing};
use super::{contained, diagnostics, headers};
use crate::files;
use crate::model::{Hasher, Result};

/// GCC 14 and Clang 16 refuse implicit `int` and the like, which judges of the time took. Older
/// GCC complains of the first flag, so these are for a second try only.
const FOR_OLD_C: &str = "-fpermissive -Wno-error=implicit-int -Wno-error=int-conversion \
    -Wno-error=implicit-function-declaration -Wno-error=incompatible-pointer-types";

/// These are asked of the ordinary build, which they do not change. Only the optimiser can tell the
/// first three, and the last explains an exit code.
const FOR_WARNINGS: &str = "-Wuninitialized -Wmaybe-uninitialized -Warray-bounds -Wmain";

/// With `--verbose` the linker lists each library that it looks for.
const FOR_LINKING: &str = "-lm -pthread -Wl,--verbose";

/// What a build here depends on beside the language's table, for the key of the cache.
pub const RECIPE: [&str; 3] = [FOR_OLD_C, FOR_WARNINGS, FOR_LINKING];

pub struct NativeBuild<'a> {
    pub language: &'a Language,
    pub tool: &'a Tool,
    pub sources: &'a Sources,
    pub tracing: Option<Tracing>,
    /// Where precompiled headers are, if they may be used.
    pub headers: Option<Cache>,
    /// Takes the order for a header that would have helped.
    pub order_header: &'a dyn Fn(Order),
}

fn command(start: &[OsString], flags: &str, paths: &[OsString]) -> Vec<OsString> {
    let flags = flags.split_whitespace().map(OsString::from);
    start.iter().cloned().chain(flags).chain(paths.iter().cloned()).collect()
}

impl NativeBuild<'_> {
    fn dialect(&self) -> &'static str {
        if self.language.name == "c" { "c" } else { "c++" }
    }

    fn compiler(&self) -> Vec<OsString> {
        [&self.tool.words[..], &self.tool.flags].concat()
    }

    pub fn build(&self, out: &Path, dir: &mut BuildDir) -> Built<Inputs> {
        let (mut inputs, mut objects, mut messages) =
            (Inputs::default(), Vec::new(), String::new());
        for (index, source) in self.sources.files.iter().enumerate() {
            let object = out.join(format!("{index}.o"));
            let explain = |words: String| match self.tracing {
                Some(_) => words,
                None => diagnostics::explained(self.language, source, &words),
            };
            let compiled = self.compile(source, &object, &mut inputs, dir);
            messages += &compiled.map_err(|unbuilt| unbuilt.reworded(explain))?;
            objects.push(OsString::from(object));
        }
        files::create(&out.join(MESSAGES), self.sources.restore_names(messages, out).as_bytes())?;
        let homes: Vec<&Path> =
            self.sources.files.iter().map(|source| files::parent(&source.path)).collect();
        headers::watch(&mut inputs, &self.compiler(), self.dialect(), &homes, out, dir)?;
        inputs.add_named_by(&self.tool.flags);
        self.link(&objects, out, &mut inputs, dir)?;
        objects.iter().for_each(|object| drop(std::fs::remove_file(object)));
        Ok(inputs)
    }

    fn compile_command(
        &self,
        source: &Source,
        object: &Path,
        more_flags: &str,
        paths: &[OsString],
    ) -> Vec<OsString> {
        let out = files::parent(object);
        let warnings =
            if self.has_flag("-Werror") || self.has_flag("@") { "" } else { FOR_WARNINGS };
        let coverage = self.tracing.map(|it| it.compile_flags(self.tool)).unwrap_or_default();
        let dialect = self.dialect();
        let flags = format!("{more_flags} {warnings} {coverage} -MD -c -x {dialect} -iquote");
        let (home, to) = (files::parent(&source.path).into(), ["-o".into(), object.into()]);
        // Headers that a package adds lie beside the copy, and come before the user's.
        let beside = source.copy.as_ref().map(|copy| out.join(files::parent(copy)));
        let beside = beside.map_or(Vec::new(), |folder| vec![folder.into(), "-iquote".into()]);
        command(&self.compiler(), &flags, &[&beside[..], &[home], paths, &to].concat())
    }

    fn compile(
        &self,
        source: &Source,
        object: &Path,
        inputs: &mut Inputs,
        dir: &mut BuildDir,
    ) -> Built<String> {
        let preamble = self.preamble_of(source).filter(|preamble| {
            dir.access.is_none() || contained::may_share_header(&preamble.text, self.tool)
        });
        let Some((cache, preamble)) = self.headers.as_ref().zip(preamble) else {
            return self.compile_plainly(source, object, dir);
        };
        let order = self.order_for(&preamble);
        let Some(header) = cache.find(&order.key) else {
            return self
                .compile_plainly(source, object, dir)
                .inspect(|_| (self.order_header)(order));
        };
        dir.allow(&header.folder);
        let rest = write_rest(source, &preamble, object)?;
        let paths = ["-include".into(), header.folder.join(HEADER).into(), rest.into()];
        match dir.step(&self.compile_command(source, object, "", &paths)) {
            Ok(said) if !(preamble.sets_options && includes_more(object, &header.folder)) => {
                inputs.extend(header.inputs);
                inputs.add(&source.path);
                Ok(said)
            }
            // These words are never shown, and a second compile would double the wait.
            refused @ Err(Unbuilt::Refused(_)) if self.tracing.is_some() => refused,
            // Any other failure is left to the plain compile, whose words are the true ones.
            _ => self.compile_plainly(source, object, dir),
        }
    }

    /// With no precompiled header.
    fn compile_plainly(&self, source: &Source, object: &Path, dir: &mut BuildDir) -> Built<String> {
        let paths = [source.located(files::parent(object))];
        let mut step = |flags| dir.step(&self.compile_command(source, object, flags, &paths));
        let is_for_old_c = |words: &str| words.contains("[-W") && !words.contains("[-Werror");
        match step("") {
            Err(Unbuilt::Refused(words)) if self.dialect() == "c" && is_for_old_c(&words) => {
                step(FOR_OLD_C).map_err(|unbuilt| unbuilt.reworded(|_| words))
            }
            compiled => compiled,
        }
    }

    fn has_flag(&self, start: &str) -> bool {
        self.tool.flags.iter().any(|flag| flag.as_bytes().starts_with(start.as_bytes()))
    }

    fn preamble_of<'s>(&self, source: &'s Source) -> Option<Preamble<'s>> {
        // A forced header would come first, and then GCC passes over a precompiled one.
        let is_usable = self.dialect() == "c++"
            && !self.tool.is_clang()
            && !["-include", "-imacros", "-iquote", "@", "-Werror"]
                .into_iter()
                .any(|flag| self.has_flag(flag));
        let preamble = is_usable.then(|| Preamble::of(&source.bytes))??;
        let is_shadowed = preamble.is_quoted && files::parent(&source.path).join("bits").exists();
        (!is_shadowed).then_some(preamble)
    }

    fn order_for(&self, preamble: &Preamble) -> Order {
        let mut key = Hasher::default();
        key.add(&self.tool.identity).add(format!("{:?}", self.tool.flags)).add(&preamble.text);
        // One header serves every folder, unless the folder decides what a search path means.
        if self.tool.searches_relatively() {
            key.add(format!("{:?}", std::env::current_dir().ok()));
        }
        Order { key: key.hex(), compiler: self.compiler(), text: preamble.text.clone() }
    }

    fn link(
        &self,
        objects: &[OsString],
        out: &Path,
        inputs: &mut Inputs,
        dir: &mut BuildDir,
    ) -> Built<String> {
        // Flags follow the objects, since they may name libraries.
        let mut start = [&self.tool.words[..], objects, &self.tool.flags].concat();
        if self.tracing.is_some() {
            start.extend(traced::link_tracer(out)?);
        }
        let argv = command(&start, &format!("{FOR_LINKING} -o"), &[out.join("program").into()]);
        let mut done = dir.ask(&argv)?;
        let log = [std::mem::take(&mut done.stdout), done.stderr.clone()].concat();
        let log = String::from_utf8_lossy(&log);
        let attempts: Vec<&str> = (log.lines())
            .filter_map(|line| Some(line.split_once("ttempt to open ")?.1.rsplit_once(' ')?.0))
            .collect();
        attempts.iter().for_each(|path| inputs.add(path.as_ref()));
        if attempts.is_empty() {
            // Other linkers than GNU's do not say where they looked.
            let is_library = |path: &Path| matches!(&*files::extension(path), "a" | "so");
            self.tool.folders_after("-L").for_each(|folder| inputs.add_folder(folder, is_library));
        }
        dir.conclude(&argv[0], &done)
    }
}

/// Writes the source less its preamble, marked so that it keeps its own name and line numbers.
fn write_rest(source: &Source, preamble: &Preamble, object: &Path) -> Result<PathBuf> {
    let name = files::absolute(&source.path);
    let octal: String =
        name.as_os_str().as_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
    let marker = format!("#line {} \"{octal}\"\n", preamble.rest_line);
    let path = object.with_extension("rest").join(files::name_of(&source.path));
    files::create(&path, &[marker.as_bytes(), preamble.rest].concat())?;
    Ok(path)
}

/// Whether the compile of `object` read any header beside the precompiled one.
fn includes_more(object: &Path, precompiled: &Path) -> bool {
    let list = std::fs::read(object.with_extension("d")).unwrap_or_default();
    let is_expected = |path: &PathBuf| {
        path.starts_with(precompiled)
            || path.starts_with(files::parent(object))
            || path.ends_with("stdc-predef.h")
    };
    !prerequisites(&list).iter().all(is_expected)
}
