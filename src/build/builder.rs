//! Turns a `ProgramSpec` into a `Program`, building it if the cache does not have it.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf, absolute};
use std::sync::{Mutex, PoisonError};

use super::cache::{Cache, Entry};
use super::command::{find_on_path, is_executable, split};
use super::compile::BuildDir;
use super::containment::Containment;
use super::inputs::Inputs;
use super::language::{Language, Languages};
use super::native::{self, NativeBuild};
use super::precompile::{self, Order};
use super::profile::Profile;
use super::program::{Built, Program, SourceInfo, Unbuilt};
use super::sources::Sources;
use super::spec::{ProgramSpec, Target};
use super::template::Placeholders;
use super::tool::{Tool, Tools};
use super::traced::{self, Tracing};
use super::{
    cargo, checks, combine, contained, executable, headers, local_files, python, scripted,
};
use crate::exec::{self, Executor, ScratchDir, ServerKind};
use crate::files;
use crate::model::{At, Error, Hasher, Limits, Parsed, Result, lock, text};

pub struct Builder {
    languages: Languages,
    tools: Tools,
    cache: Cache,
    /// Folders that last only for this command, as unpacked zips do. Builds of what is in one are
    /// kept beside it, since no later run could use them.
    temporary_folders: Vec<PathBuf>,
    /// Holds the builds where the user has no cache folder.
    temporary_cache: Option<ScratchDir>,
    missed_headers: Mutex<Vec<Order>>,
    read: Mutex<Vec<PathBuf>>,
}

/// Headers are made once the command is over, so that they disturb none of its measurements.
impl Drop for Builder {
    fn drop(&mut self) {
        let orders = self.missed_headers.get_mut().unwrap_or_else(PoisonError::into_inner);
        precompile::start_in_background(orders);
    }
}

impl Builder {
    pub fn new(languages: Languages, temporary_folders: Vec<PathBuf>) -> Result<Self> {
        let (cache, temporary_cache) = match Cache::of_user() {
            Some(cache) => (cache, None),
            None => ScratchDir::new().map(|scratch| (Cache::at(scratch.path()), Some(scratch)))?,
        };
        let (tools, missed_headers, read) = Default::default();
        Ok(Self {
            languages,
            tools,
            cache,
            temporary_folders,
            temporary_cache,
            missed_headers,
            read,
        })
    }

    fn cache_for(&self, source: &Path) -> Cache {
        match self.temporary_folders.iter().find(|folder| source.starts_with(folder)) {
            Some(folder) => self.cache.in_folder(files::parent(folder).join("builds")),
            None => self.cache.clone(),
        }
    }

    /// `limits` are those that the program will run under.
    pub fn build(
        &self,
        executor: &mut dyn Executor,
        spec: &ProgramSpec,
        profile: Profile,
        limits: Limits,
        containment: Option<&Containment>,
    ) -> Built {
        let cache = self.cache_for(spec.own_file().unwrap_or(Path::new("")));
        std::fs::create_dir_all(&cache.folder).at(&cache.folder)?;
        let dir = &mut BuildDir::new(executor, &cache.folder);
        dir.keeps_all_errors = profile == Profile::Edits;
        let build = |dir: &mut BuildDir| {
            let mut built = self.build_in(dir, &cache, spec, profile, limits);
            built.iter_mut().for_each(|program| complete(program, spec, profile, limits));
            self.note_read(spec, &built);
            built
        };
        match containment {
            Some(containment) if spec.as_built_in().is_none() => {
                contained::build(spec, containment, dir, build).map_err(contained::confine_fault)
            }
            _ => build(dir),
        }
    }

    fn build_in(
        &self,
        dir: &mut BuildDir,
        cache: &Cache,
        spec: &ProgramSpec,
        profile: Profile,
        limits: Limits,
    ) -> Built {
        let command = match &spec.target {
            Target::BuiltIn(solver) => exec::in_process::argv(*solver),
            Target::Installed(path) => self.installed(spec, path, dir)?,
            Target::Path(path) if path.join("build").is_file() || path.join("run").is_file() => {
                let additions = spec.additions.clone().unwrap_or_default();
                return scripted::build(path, &additions, cache, dir);
            }
            Target::Path(path) if self.languages.of(path).is_none() && is_executable(path) => {
                match executable::why_unstartable(path, spec.stands_alone) {
                    Some(reason) => return Err(Unbuilt::Unavailable(reason)),
                    None => vec![absolute(path).at(path)?.into()],
                }
            }
            Target::Path(path) => {
                let (language, mut sources) = Sources::read(spec, path, &self.languages)?;
                combine::add(&mut sources, spec, language, &self.languages)?;
                let language = with_flags(language, &spec.flags);
                let built = self.build_sources(&language, &sources, profile, limits, cache, dir);
                return built.map_err(|unbuilt| unless_library_is_missing(unbuilt, &spec.flags));
            }
        };
        Ok(Program { command, ..Program::default() })
    }

    fn installed(
        &self,
        spec: &ProgramSpec,
        path: &Path,
        dir: &mut BuildDir,
    ) -> Built<Vec<OsString>> {
        // `python3 typo.py` is a missing file, not a solver's crash. Files that exist are absolute.
        let plain = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
        let mut words = spec.args.iter().filter_map(|arg| arg.to_str());
        let script = words.find(|word| !word.starts_with('-')).filter(|word| plain(word));
        if let Some(script) = script.map(Path::new)
            && self.languages.of(script).is_some()
            && !script.exists()
        {
            return Err(files::missing(script).into());
        }
        let mut tool = Tool { words: vec![path.into()], ..Tool::default() };
        if tool.is_python() {
            self.tools.identify(&mut tool, dir)?;
        }
        Ok(tool.words)
    }

    fn build_sources(
        &self,
        language: &Language,
        sources: &Sources,
        profile: Profile,
        limits: Limits,
        cache: &Cache,
        dir: &mut BuildDir,
    ) -> Built {
        let mut tool = language.find_tool()?;
        let main = &sources.files[0];
        if matches!(&*language.name, "python" | "pypy")
            && let Some(words) = python::encoding_error(&files::shown(&main.path), &main.bytes)
        {
            return Err(Unbuilt::Refused(text::escape(words)));
        }
        self.prepare(&mut tool, language, sources, profile, dir)?;
        let tracing = Tracing::of(profile, language);
        let placeholders = |out| Placeholders { tool: &tool, sources, out, memory: limits.memory };
        for template in [&language.build, &language.run].into_iter().flatten() {
            let argv = resolved(placeholders(Path::new("/out")).expand(template)?);
            contained::allow_command(&argv.map_err(|it| language.needs(&it))?, template, dir);
        }
        let entry = self.compile(language, &placeholders(Path::new("")), tracing, cache, dir)?;
        let built = placeholders(&entry.folder);
        let mut program = program_of(language, &built, &entry)?;
        tracing.into_iter().for_each(|tracing| tracing.complete(&mut program, &built));
        if profile == Profile::Checked && tool.is_python() {
            checks::watch_subscripts(&mut program, &tool);
        }
        Ok(program)
    }

    /// Gives the tool its identity, and the flags that the profile and the source's project call for.
    fn prepare(
        &self,
        tool: &mut Tool,
        language: &Language,
        sources: &Sources,
        profile: Profile,
        dir: &mut BuildDir,
    ) -> Built<()> {
        if let (Profile::Checked, Some(flags)) = (profile, &language.checked_flags) {
            tool.flags.extend(split(flags).map_err(Error::Usage)?.into_iter().map(OsString::from));
            if language.is_native() {
                tool.flags.extend(checks::native_flags(language, tool, &self.cache.folder, dir)?);
            }
        }
        tool.flags.extend(profile.flags(&language.name).split_whitespace().map(OsString::from));
        dir.env = language.environment();
        self.tools.identify(tool, dir)?;
        if language.name == "rust" && dir.access.is_none() {
            return cargo::add_flags(&sources.files[0].path, tool, dir);
        }
        Ok(contained::allow_tool(language, tool, dir)?)
    }

    fn compile(
        &self,
        language: &Language,
        placeholders: &Placeholders,
        tracing: Option<Tracing>,
        cache: &Cache,
        dir: &mut BuildDir,
    ) -> Built<Entry> {
        let Placeholders { tool, sources, .. } = *placeholders;
        let mut key = Hasher::default();
        key.add(&tool.identity).add(native::RECIPE.join("\0")).add(env!("CARGO_PKG_VERSION"));
        key.add(format!("{language:?} {:?} {:?}", tool.flags, std::env::current_dir().ok()));
        for source in sources.all() {
            key.add(source.path.as_os_str().as_bytes()).add(&source.bytes);
            key.add(source.copy.as_deref().unwrap_or(Path::new("")).as_os_str().as_bytes());
        }
        dir.access.iter().for_each(|access| _ = key.add(access.identity()));
        tracing.into_iter().for_each(|tracing| tracing.add_to_key(&mut key));
        cache.find_or_make(&key.hex(), dir, sources.read_at, |out, dir| {
            sources.write_copies(out)?;
            let placeholders = &Placeholders { out, ..*placeholders };
            let compiled = match &language.build {
                _ if tracing == Some(Tracing::Python) => traced::build_python(placeholders, dir),
                Some(template) => build_by_template(template, placeholders, dir),
                None if language.is_native() => {
                    let headers = self.temporary_cache.is_none().then(|| self.cache.of_headers());
                    let order_header = &|order| self.note_missed(order);
                    NativeBuild { language, tool, sources, tracing, headers, order_header }
                        .build(out, dir)
                }
                None => Ok(Inputs::default()),
            };
            let restore_names = |words| sources.restore_names(words, out);
            let mut inputs = compiled.map_err(|unbuilt| unbuilt.reworded(restore_names))?;
            inputs.notice_unlisted(sources.files.iter().map(|source| &source.bytes[..]));
            Ok(inputs)
        })
    }

    /// The user's files and folders that the programs so far are made from, compiled or not.
    pub fn files_read(&self) -> Vec<PathBuf> {
        lock(&self.read).clone()
    }

    fn note_read(&self, spec: &ProgramSpec, built: &Built) {
        let mut paths = spec.files();
        match built {
            Ok(program) => {
                let own = program.source.iter().flat_map(|source| &source.files);
                paths.extend(own.map(|(file, _)| file.clone()));
            }
            _ => paths.extend(spec.own_file().into_iter().flat_map(headers::named_beside)),
        }
        lock(&self.read).extend(paths);
    }

    fn note_missed(&self, order: Order) {
        let mut orders = lock(&self.missed_headers);
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
}

/// The program that a finished build holds.
fn program_of(language: &Language, built: &Placeholders, entry: &Entry) -> Result<Program> {
    let Placeholders { tool, sources, .. } = *built;
    let run = built.expand(language.run.as_deref().unwrap_or_default())?;
    let main = files::absolute(&sources.files[0].path);
    let mut digest = Hasher::default();
    digest.add(format!("{:?} {:?} {:?}", tool.flags, language.build, language.run));
    sources.all().for_each(|source| _ = digest.add(&source.bytes));
    // Headers from elsewhere may rightly differ between the machines of one run.
    for (path, hash) in entry.inputs.own_files() {
        if path.starts_with(files::parent(&main)) && path != main {
            digest.add(hash.to_le_bytes());
        }
    }
    Ok(Program {
        command: resolved(run).unwrap_or_default(),
        env: language.environment(),
        digest: digest.value(),
        source: Some(SourceInfo {
            language: language.name.clone(),
            files: own_files(sources, entry),
            main,
            build_folder: entry.folder.clone(),
            has_checked_build: language.checked_flags.is_some(),
        }),
        out_of_memory: language.out_of_memory.clone(),
        caveats: sources.caveat.iter().cloned().collect(),
        ..Program::default()
    })
}

/// The language with more flags, if it is C or C++.
fn with_flags(language: &Language, flags: &[String]) -> Language {
    let mut language = language.clone();
    if language.is_native() {
        for flag in flags {
            let quoted = shlex::try_quote(flag).unwrap_or_default();
            language.flags.get_or_insert_default().push_str(&format!(" {quoted}"));
        }
    }
    language
}

/// A program that was promised a library is not at fault if this machine lacks it.
fn unless_library_is_missing(unbuilt: Unbuilt, flags: &[String]) -> Unbuilt {
    let Unbuilt::Refused(words) = &unbuilt else { return unbuilt };
    let is_missing = |name: &&str| {
        words.contains(&format!("{name}.h: No such file"))
            || words.contains(&format!("cannot find -l{name}"))
    };
    let missing = flags.iter().filter_map(|flag| flag.strip_prefix("-l")).find(is_missing);
    let reason = missing.map(|name| format!("needs the library {name}, which is not installed"));
    reason.map_or(unbuilt, Unbuilt::Unavailable)
}

/// Each source and header of the user's, with the name that it was built under.
fn own_files(sources: &Sources, entry: &Entry) -> Vec<(PathBuf, PathBuf)> {
    let named = sources.files.iter().map(|source| {
        let path = files::absolute(&source.path);
        (path.clone(), source.copy.clone().unwrap_or(path))
    });
    named.chain(entry.inputs.own_files().map(|(path, _)| (path.into(), path.into()))).collect()
}

/// Builds with a language's `build` command.
fn build_by_template(
    template: &str,
    placeholders: &Placeholders,
    dir: &mut BuildDir,
) -> Built<Inputs> {
    let argv = resolved(placeholders.expand(template)?).unwrap_or_default();
    dir.step(&argv)?;
    let mut inputs = Inputs::default();
    inputs.add_named_by(&argv[1..]);
    for folder in ["-L", "-I"].into_iter().flat_map(|flag| placeholders.tool.folders_after(flag)) {
        inputs.add_folder(folder, |path| !files::extension(path).is_empty());
    }
    // A compiler that does not say what it read may have read any file that this one names.
    let main = &placeholders.sources.files[0];
    if inputs.add_dependency_lists(placeholders.out).is_empty()
        && template.contains("{out}")
        && main.copy.is_none()
    {
        local_files::files_named_by(&main.path).iter().for_each(|path| inputs.add(path));
    }
    Ok(inputs)
}

/// The command with an absolute path for its first word; or that word, if it is not installed.
fn resolved(mut argv: Vec<OsString>) -> Parsed<Vec<OsString>> {
    let first = argv.first().map(|word| word.to_string_lossy().into_owned()).unwrap_or_default();
    if !first.starts_with('/') {
        argv[0] = find_on_path(&first).ok_or(first)?.into();
    }
    Ok(argv)
}

/// Adds what follows from how the program was named.
fn complete(program: &mut Program, spec: &ProgramSpec, profile: Profile, limits: Limits) {
    program.name.clone_from(&spec.name);
    (program.limits, program.stack) = profile.limits(limits);
    program.env.extend(profile.environment());
    (program.args, program.built_in) = (spec.args.clone(), spec.as_built_in());
    program.caveats.extend(spec.caveat.clone());

    let argv: Vec<&Path> = program.command.iter().chain(&program.args).map(Path::new).collect();
    let script = python::script_in(&argv);
    program.server = match script {
        Some(_) if program.has_tracer => program.server,
        Some(script) => exec::can_serve_python(argv[0]).then_some(ServerKind::Python { script }),
        None => exec::can_serve_native(argv[0]).then_some(ServerKind::Native),
    };

    let named = spec.args.iter().map(Path::new).filter(|arg| arg.is_absolute());
    let own = spec.own_file().filter(|_| program.digest == 0);
    let imports = script.map(|script| python::local_imports(argv[script])).unwrap_or_default();
    let mut digest = Hasher::default();
    digest.add(program.digest.to_le_bytes());
    for path in named.chain(own).chain(imports.iter().map(PathBuf::as_path)) {
        if let Ok(about) = path.metadata()
            && about.is_file()
        {
            let size = about.len().to_le_bytes();
            digest.add(files::read_source(path).unwrap_or_else(|_| size.into()));
        }
    }
    program.digest = digest.value();
    if let Some(source) = &mut program.source {
        source.files.extend(imports.into_iter().map(|file| (file.clone(), file)));
    }
}
