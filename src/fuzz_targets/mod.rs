//! What the cargo-fuzz targets in `fuzz/` assert. **Unstable**: this module exists only with the
//! feature `unstable-fuzzing`, and any release may change it. `cargo test` replays their seeds.

mod boards;
mod loaders;
mod polygon;
mod scratch;
mod texts;

pub use boards::{parser, readers, variants};
pub use loaders::{archive, package, settings};
pub use polygon::polygon;
pub use texts::{compare, report, shrinker, spec, statement};

#[test]
fn the_seeds_pass() {
    let targets = [
        ("parser", parser as fn(&[u8])),
        ("readers", readers),
        ("variants", variants),
        ("archive", archive),
        ("package", package),
        ("polygon", polygon),
        ("settings", settings),
        ("compare", compare),
        ("report", report),
        ("shrinker", shrinker),
        ("spec", spec),
        ("statement", statement),
    ];
    let seeds = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds");
    assert_eq!(crate::files::list(&seeds).unwrap().len(), targets.len());
    for (name, target) in targets {
        let paths = crate::files::list(&seeds.join(name)).unwrap();
        assert!(!paths.is_empty(), "{name}");
        paths.iter().for_each(|path| target(&std::fs::read(path).unwrap()));
    }
}
