//! Other tools' files, from `fixtures/make_cases.py`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::{Desk, QUICK};

#[derive(Deserialize)]
struct Case {
    name: String,
    files: BTreeMap<String, String>,
    line: String,
    /// Values by their JSON pointer; `None` if it must be refused.
    expected: Option<BTreeMap<String, Value>>,
    /// Part of the one warning or the error. Without it, there must be none.
    says: Option<String>,
}

impl Case {
    fn check(&self) -> Result<(), String> {
        let desk = Desk::new();
        for (name, text) in &self.files {
            desk.write(name, text);
        }
        let output = desk.command(&format!("{} --json", self.line)).output().unwrap();
        let printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let mut said = String::from_utf8(output.stderr).unwrap();
        said.extend(printed["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str));
        let says_so = self.says.as_ref().map_or(said.is_empty(), |part| said.contains(part));
        let is_misleading = self.expected.is_none() && said.contains("--trim");
        if output.status.success() != self.expected.is_some() || !says_so || is_misleading {
            return Err(format!("{}: it said `{said}`", self.name));
        }
        for (pointer, expected) in self.expected.iter().flatten() {
            let found = printed.pointer(pointer);
            let numbers = found.and_then(Value::as_f64).zip(expected.as_f64());
            if !numbers.map_or(found == Some(expected), |(a, b)| (a - b).abs() < 1e-3) {
                return Err(format!("{}: {pointer} is {found:?}, not {expected}", self.name));
            }
        }
        Ok(())
    }
}

#[test]
fn each_layout_gives_its_right_values_or_names_the_cause() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("../fixtures/cases.json")).unwrap();
    let failures: Vec<String> = cases.iter().filter_map(|case| case.check().err()).collect();
    assert!(cases.len() > 50 && failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_model_gets_its_columns_by_name_and_its_roles_again() {
    let desk = Desk::new();
    let rows: String =
        (0..40).map(|row| format!("{},{},{}\n", 40 * row, row % 3, row % 7)).collect();
    desk.write("a.csv", format!("timestamp,smile,Identity_1\n{rows}"));
    desk.write("y.csv", format!("arousal,valence\n{}", "0.5,0\n0,0.5\n".repeat(20)));
    desk.write("manifest.csv", "id,subject,features,labels,split\na,p,a.csv,y.csv,train");
    desk.run(&format!(
        "train . {QUICK} --columns Identity_1,smile --role timestamp=time-ms --out run"
    ));
    desk.run("evaluate run/model.safetensors . --include-trained --predictions all");
    desk.run("predict run/model.safetensors a.csv --out one.csv");
    assert_eq!(desk.column("one.csv", "valence"), desk.column("all/a.csv", "valence"));
    assert!(desk.read("one.csv").contains("\n1,0.04,"));
}

#[test]
fn columns_that_are_taken_by_position_get_a_warning() {
    let desk = Desk::new();
    let header: Vec<String> = (0..50).map(|column| format!("c{column}")).collect();
    desk.write("a.csv", format!("{}\n{}", header.join(","), ["0.5"; 50].join(",")));
    desk.fails("predict starter a.csv", "pass --features-from mesh");
    desk.warns("predict starter a.csv --features-from mesh", "taken by position");
}

#[test]
fn too_wide_a_table_is_told_the_limit() {
    let desk = Desk::new();
    desk.write("wide.csv", format!("{}1\n", "1,".repeat(65_536)).repeat(2));
    desk.fails("inspect wide.csv", "65536 values in a frame");
}
