//! The steps that building gains when a tracer is to go inside the program. `exec/tracer` has the
//! tracers themselves.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::code_map;
use super::compile::BuildDir;
use super::inputs::Inputs;
use super::language::Language;
use super::profile::Profile;
use super::program::{Built, Program};
use super::python;
use super::template::Placeholders;
use super::tool::Tool;
use crate::exec::tracer::{NATIVE_OBJECT, PYTHON_INSTRUMENTER, PYTHON_TRACER};
use crate::exec::{self, ServerKind};
use crate::files;
use crate::model::{CodeMap, Hasher, Result, SourceLine};

const FOR_LINKING: &str = "-Wl,--emit-relocs,--wrap=_exit,--wrap=_Exit";
/// A set's order must be the same on every run, and a fork server may have only one thread.
const PYTHON_ENVIRONMENT: [(&str, &str); 3] =
    [("PYTHONHASHSEED", "0"), ("OPENBLAS_NUM_THREADS", "1"), ("OMP_NUM_THREADS", "1")];
const PYTHON_TRACER_FILE: &str = "tracer.py";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tracing {
    /// Blocks, and the numbers that are compared.
    NativeCoverage,
    /// Blocks only, so that a loop can be cut short.
    NativeEdits,
    Python,
}

impl Tracing {
    /// `None` where the ordinary build has to do.
    pub fn of(profile: Profile, language: &Language) -> Option<Self> {
        let is_native =
            language.is_native() && language.build.is_none() && !NATIVE_OBJECT.is_empty();
        match profile {
            Profile::Coverage if is_native => Some(Self::NativeCoverage),
            Profile::Edits if is_native => Some(Self::NativeEdits),
            Profile::Coverage | Profile::Edits if language.name == "python" => Some(Self::Python),
            _ => None,
        }
    }

    pub fn add_to_key(self, key: &mut Hasher) {
        key.add(format!("{self:?} {FOR_LINKING}"));
        key.add(NATIVE_OBJECT).add(PYTHON_INSTRUMENTER).add(PYTHON_TRACER);
    }

    /// For compiling C or C++. It has no bearing on a precompiled header.
    pub fn compile_flags(self, tool: &Tool) -> &'static str {
        // Left alone, Clang counts no block whose count follows from others'.
        match (self, tool.is_clang()) {
            (Self::NativeCoverage, false) => "-fsanitize-coverage=trace-pc,trace-cmp",
            (Self::NativeCoverage, true) => "-fsanitize-coverage=trace-pc,trace-cmp,no-prune",
            (Self::NativeEdits, false) => {
                "-fsanitize-coverage=trace-pc -fno-diagnostics-show-caret"
            }
            (Self::NativeEdits, true) => "-fsanitize-coverage=trace-pc -ferror-limit=0",
            (Self::Python, _) => "",
        }
    }

    /// Makes `program`, whose build is in `built.out`, run under its tracer.
    pub fn complete(self, program: &mut Program, built: &Placeholders) {
        program.has_tracer = true;
        let map = match self {
            Self::NativeEdits => None,
            Self::NativeCoverage => code_map::of_native(&built.out.join("program"), program),
            Self::Python => {
                let interpreter = [&built.tool.words[..], &built.tool.flags].concat();
                let script = interpreter.len();
                let is_served =
                    built.tool.is_python() && exec::can_serve_python(interpreter[0].as_ref());
                let tracer = built.out.join(PYTHON_TRACER_FILE).into();
                let main = built.sources.files[0].located(built.out);
                program.command = [interpreter, vec![tracer, main]].concat();
                program.server = is_served.then_some(ServerKind::PythonTracer { script });
                program
                    .env
                    .extend(PYTHON_ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
                python_code_map(built)
            }
        };
        program.code_map = map.filter(|map| !map.lines().is_empty()).map(Arc::new);
    }
}

/// Writes the native tracer into the build folder, and gives the words that link it in.
pub fn link_tracer(out: &Path) -> Result<[OsString; 2]> {
    let object = out.join("tracer.o");
    files::create(&object, NATIVE_OBJECT)?;
    Ok([object.into(), FOR_LINKING.into()])
}

/// The main file, and then the user's modules, where they are run from.
fn python_files(build: &Placeholders) -> Vec<PathBuf> {
    let main = PathBuf::from(build.sources.files[0].located(build.out));
    let modules = python::local_imports(&main).into_iter().filter(|module| *module != main);
    [main.clone()].into_iter().chain(modules).collect()
}

pub fn build_python(build: &Placeholders, dir: &mut BuildDir) -> Built<Inputs> {
    files::create(&build.out.join(PYTHON_TRACER_FILE), PYTHON_TRACER.as_bytes())?;
    let mut argv = [&build.tool.words[..], &build.tool.flags].concat();
    argv.extend(["-I".into(), "-c".into(), PYTHON_INSTRUMENTER.into(), build.out.into()]);
    let mut inputs = Inputs::default();
    for file in python_files(build) {
        inputs.add(&file);
        argv.push(file.into());
    }
    dir.step(&argv).map(|_| inputs)
}

fn python_code_map(built: &Placeholders) -> Option<CodeMap> {
    let table = files::read_data(&built.out.join("blocks")).ok()?;
    let blocks: Vec<(usize, usize)> = serde_json::from_slice(&table).ok()?;
    let (run_from, main) =
        (python_files(built), std::path::absolute(&built.sources.files[0].path).ok()?);
    let block = |(place, (file, line)): (u32, (usize, usize))| {
        let name = run_from.get(file)?.strip_prefix(files::parent(&run_from[0])).ok()?;
        let file = files::parent(&main).join(name);
        Some((place, vec![SourceLine { file, line }]))
    };
    (0..).zip(blocks).map(block).collect::<Option<_>>().map(CodeMap::new)
}
