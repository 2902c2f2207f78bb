use std::process::Command;

use crate::{Desk, QUICK};

/// People and ids whose names are formulas, markup and paths.
fn awkward_names() -> Desk {
    let desk = Desk::with_sample();
    let row = |index: usize| {
        format!(
            "=../<script>{index},=<img src=x>{},hri-avc/features/P01_T0{}_I0{}.npy,0.{},0.{}\n",
            index % 3,
            index / 6,
            index % 6 + 1,
            index % 7,
            index % 5
        )
    };
    desk.write(
        "manifest.csv",
        format!("id,subject,features,arousal,valence\n{}", (0..18).map(row).collect::<String>()),
    );
    desk.run(&format!("train . {QUICK} --out run"));
    desk.run(&format!("study individual . {QUICK} --out study"));
    desk
}

/// The page as headless Chromium has it, after its scripts have run for `milliseconds`.
pub fn in_a_browser(desk: &Desk, address: &str, milliseconds: u32) -> String {
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]);
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    browser
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--timeout={milliseconds}"))
        .arg(format!("--user-data-dir={}", desk.path("profile").display()));
    String::from_utf8(browser.arg(address).output().unwrap().stdout).unwrap()
}

#[test]
fn names_stay_text_in_tables_and_pages() {
    let desk = awkward_names();
    desk.run("evaluate run/model.safetensors . --predictions out");
    for table in
        ["run/split.csv", "study/report.csv", "out/predictions.csv"].map(|name| desk.read(name))
    {
        assert!(
            table.contains("'=<img") && table.split([',', '\n']).all(|cell| !cell.starts_with('=')),
            "{table}"
        );
    }
    for page in ["run/report.html", "study/report.html"].map(|name| desk.read(name)) {
        assert!(
            page.contains("&lt;script&gt;")
                && !page.contains("<script")
                && !page.contains("<img")
                && !page.contains("NaN")
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_finds_the_tables_and_plots() {
    let desk = awkward_names();
    for name in ["run/report.html", "study/report.html"] {
        let page = in_a_browser(&desk, &format!("file://{}", desk.path(name).display()), 5000);
        assert!(
            page.matches("<svg").count() >= 9
                && page.contains("<tbody>")
                && page.contains("Attention over time")
                && !page.contains("<img"),
            "{page}"
        );
    }
}
