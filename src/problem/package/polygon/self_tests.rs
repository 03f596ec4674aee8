//! The tests that a package has for its own validator and checker.

use super::descriptor::Element;
use super::testset::{file_of, options_of};
use crate::model::{Case, Data};
use crate::problem::definition::ValidatorTest;

/// One whose files the package lacks is left out.
pub fn read(descriptor: Element) -> Vec<ValidatorTest> {
    let holders = ["assets/validators/validator", "assets/validator", "assets/checker"];
    let testsets = holders.map(|holder| descriptor.all(&format!("{holder}/testset"))).concat();
    let of_testset = |testset: Element| {
        let tests = (1..).zip(testset.all("tests/test"));
        Vec::from_iter(tests.filter_map(|(number, test)| one(testset, number, test)))
    };
    testsets.into_iter().flat_map(of_testset).collect()
}

fn one(testset: Element, number: usize, test: Element) -> Option<ValidatorTest> {
    let file = |kind: &str| {
        let pattern = testset.first(&format!("{kind}-path-pattern"))?;
        file_of(pattern, number).ok().filter(|(_, path)| path.is_file())
    };
    let data = |kind: &str| file(kind).map(|(_, path)| Data::File(path));
    let (is_valid, output) = match test.get("verdict")? {
        verdict @ ("valid" | "invalid") => (verdict == "valid", None),
        "crashed" => return None,
        verdict => (verdict == "ok", Some(data("output")?)),
    };
    let (name, input) = file("input")?;
    let case = Case::new(name, Data::File(input), data("answer"));
    let options = options_of(test.get("testset"), test.get("group")).into();
    Some(ValidatorTest { case: Case { options, ..case }, output, is_valid })
}
